from django.urls import path

from assistant.dashboard import rows, views

urlpatterns = [
    path("", views.dashboard, name="dashboard"),
    path("rows/", rows.rows, name="dashboard-rows"),
]
