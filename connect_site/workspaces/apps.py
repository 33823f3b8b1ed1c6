from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps


class WorkspacesConfig(AppConfig):
    name = "connect_site.workspaces"


class AdminConfig(admin_apps.AdminConfig):
    default_site = "connect_site.workspaces.site.Site"
