from django.urls import path

from autonomy.citing import pages, views

urlpatterns = [
    path("facts/<uuid:pk>/", views.fact_in_place, name="fact-in-place"),
    path("facts/<uuid:pk>/told/", pages.fact_told, name="fact-told"),
    path("facts/<uuid:pk>/corrections/", pages.draft_corrections, name="fact-corrections"),
    path("corrections/", pages.changed_facts, name="corrections"),
    path("gaps/<uuid:pk>/", pages.gap_answered, name="gap-answered"),
]
