from django.urls import path

from assistant.onboarding import trying, views

urlpatterns = [
    path("", views.home, name="home"),
    path("start/", views.steps, name="checklist"),
    path("start/hide/", views.hide, name="hide-checklist"),
    path("try/", trying.try_a_question, name="try"),
]
