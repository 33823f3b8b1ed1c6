from django.urls import path

from assistant.demo import views

urlpatterns = [
    path("", views.write, name="demo"),
    path("<slug:identity>/", views.write, name="demo-journey"),
]
