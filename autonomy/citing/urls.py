from django.urls import path

from autonomy.citing import editing, views

urlpatterns = [
    path("facts/<uuid:pk>/", editing.fact_in_place, name="fact-in-place"),
    path("facts/<uuid:pk>/told/", views.fact_told, name="fact-told"),
    path("facts/<uuid:pk>/corrections/", views.draft_corrections, name="fact-corrections"),
    path("corrections/", views.changed_facts, name="corrections"),
]
