from django.urls import path

from autonomy.gaps import views

urlpatterns = [path("<uuid:pk>/", views.gap_answered, name="gap-answered")]
