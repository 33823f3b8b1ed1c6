from django.urls import path

from autonomy.notices import views

urlpatterns = [path("", views.account, name="account")]
