from django.apps import AppConfig
from django.core.checks import register

from connect_site.runtime import checks


class RuntimeConfig(AppConfig):
    name = "connect_site.runtime"

    def ready(self) -> None:
        register(checks.check_settings, checks.TAG)
