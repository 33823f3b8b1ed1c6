from django.urls import path

from connect_site.workspaces import views

urlpatterns = [
    path("welcome/<slug:token>/", views.set_up, name="first-run"),
    path("workspaces/", views.workspaces, name="workspaces"),
    path("workspaces/enter/", views.enter, name="enter-workspace"),
]
