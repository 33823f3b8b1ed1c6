from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from autonomy.rewinding import rewind
from connect_site.runtime import pause
from connect_site.runtime.backups.restoring import restore


class Command(BaseCommand):
    help = "Put a backup into an empty home or database, with sending paused."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a file that `backup` wrote")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        manifest = restore(file, rewind=rewind)
        self.stdout.write(
            f"Restored the backup of {manifest.taken_at:%Y-%m-%d %H:%M:%S} UTC. "
            f"Start Connect with `connect-mail serve`.\n{pause.NOTICE}"
        )
