from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from connect_site.runtime.health import healthz

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="inbox"), name="home"),
    path("healthz", healthz, name="healthz"),
    path("", include("connect_site.workspaces.urls")),
    path("inbox/", include("autonomy.inbox.urls")),
    path("demo/", include("assistant.demo.urls")),
    path("admin/", admin.site.urls),
]
