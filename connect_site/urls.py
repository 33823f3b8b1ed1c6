from django.contrib import admin
from django.urls import include, path

from connect_site.api import api
from connect_site.runtime.health import healthz

urlpatterns = [
    path("", include("assistant.onboarding.urls")),
    path("dashboard/", include("assistant.dashboard.urls")),
    path("healthz", healthz, name="healthz"),
    path("", include("assistant.operating.urls")),
    path("", include("connect_site.workspaces.urls")),
    path("inbox/", include("autonomy.inbox.urls")),
    path("assistant/", include("assistant.chat.urls")),
    path("demo/", include("assistant.demo.urls")),
    path("account/", include("autonomy.notices.urls")),
    path("knowledge/", include("assistant.learning.urls")),
    path("knowledge/", include("autonomy.citing.urls")),
    path("knowledge/gaps/", include("autonomy.gaps.urls")),
    path("rehearsals/", include("assistant.rehearsals.urls")),
    path("offers/", include("autonomy.offers.urls")),
    path("contacts/", include("assistant.privacy.urls")),
    path("memory/", include("memory.urls")),
    path("forms/", include("mail.webforms.urls")),
    path("api/v1/", api.urls),
    path("admin/", admin.site.urls),
]
