from django.urls import path

from assistant.privacy import views

urlpatterns = [
    path("<uuid:pk>/export/", views.export, name="contact-export"),
    path("<uuid:pk>/erase/", views.erase, name="contact-erase"),
]
