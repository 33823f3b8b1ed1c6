from django.urls import path

from memory import views

urlpatterns = [path("applies/", views.what_applies, name="what-applies")]
