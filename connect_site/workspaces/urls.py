from django.urls import path

from connect_site.workspaces import entrance, views

urlpatterns = [
    path("welcome/<slug:token>/", views.set_up, name="first-run"),
    path("join/<str:token>/", entrance.join, name="join"),
    path("password/forgot/", entrance.forgot_password, name="forgot-password"),
    path("password/reset/<uuid:pk>/<str:token>/", entrance.reset_password, name="reset-password"),
    path("workspaces/", views.workspaces, name="workspaces"),
    path("workspaces/enter/", views.enter, name="enter-workspace"),
]
