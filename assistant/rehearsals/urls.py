from django.urls import path

from assistant.rehearsals import views

urlpatterns = [
    path("", views.rehearsals, name="rehearsals"),
    path("<uuid:pk>/", views.show, name="rehearsal"),
    path("<uuid:pk>/upload/", views.upload, name="rehearsal-upload"),
    path("<uuid:pk>/progress/", views.progress, name="rehearsal-progress"),
    path("<uuid:pk>/cancel/", views.cancel, name="rehearsal-cancel"),
    path("<uuid:pk>/delete/", views.delete, name="rehearsal-delete"),
    path("<uuid:pk>/offer/", views.offer, name="rehearsal-offer"),
    path("gaps/<uuid:pk>/", views.answer_gap, name="rehearsal-gap"),
]
