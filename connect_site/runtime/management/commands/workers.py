from typing import Any

from django.core.management import BaseCommand

from connect_site.runtime import workers
from connect_site.runtime.signals import stop_on_signal


class Command(BaseCommand):
    help = "Run the workers that draft and send replies. `serve` runs this for you."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        workers.run(stop_on_signal())
