from django.urls import path

from assistant.operating import metrics

urlpatterns = [path("metrics", metrics.metrics, name="metrics")]
