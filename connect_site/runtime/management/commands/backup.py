from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from django.template.defaultfilters import filesizeformat

from connect_site.runtime import postgres
from connect_site.runtime.backups.taking import take


class Command(BaseCommand):
    help = "Write all of Connect's data and its secret to one file, while it runs."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="an earlier backup there is replaced")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        with postgres.available():
            manifest = take(file)
        self.stdout.write(
            f"Backed up to {file} ({filesizeformat(file.stat().st_size)}), "
            f"as of {manifest.taken_at:%Y-%m-%d %H:%M:%S} UTC.\n"
            "It holds all mail, and the key to your mailbox passwords. It is not encrypted: keep it private."
        )
