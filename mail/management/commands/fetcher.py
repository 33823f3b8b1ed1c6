from typing import Any

from django.core.management import BaseCommand

from connect_site.runtime.signals import stop_on_signal
from mail import fetcher


class Command(BaseCommand):
    help = "Fetch mail from every connected mailbox. `serve` runs this for you."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        fetcher.run(stop_on_signal())
