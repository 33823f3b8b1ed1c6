from django.urls import path

from autonomy.offers import views

urlpatterns = [
    path("", views.offers, name="offers"),
    path("<uuid:pk>/accept/", views.accept, name="offer-accept"),
    path("<uuid:pk>/dismiss/", views.dismiss, name="offer-dismiss"),
]
