from typing import Any

from django.core.management import BaseCommand

from connect_site.runtime import pause


class Command(BaseCommand):
    help = "Let Connect send again after a restore."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        if pause.resume():
            self.stdout.write("Sending has resumed. Mail that arrived before now stays held for a person.")
        else:
            self.stdout.write("Sending is not paused.")
