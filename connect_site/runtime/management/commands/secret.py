from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection

from connect_site.runtime import postgres, schema, secret

WARNING = """\
This ties the database to the secret in use here. It clears the mailbox passwords, sign-ins and keys that
only the lost secret can read, and signs everybody out. Mail and knowledge stay.
Type yes to go on: """


class Command(BaseCommand):
    help = "Print the secret, to set as CONNECT_SECRET on another machine."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--lost", action="store_true", help="give up the database's lost secret, and use this one"
        )

    def handle(self, *args: Any, lost: bool, **options: Any) -> None:
        if not lost:
            self.stdout.write(secret.in_use().joined())
            return
        with postgres.available():
            schema.migrate()
            if secret.matches():
                raise CommandError("The secret is not lost: the one in use here is the database's.")
            if not _confirmed():
                raise CommandError("Nothing was changed.")
            cleared = secret.give_up_lost()
            connection.close()
        self.stdout.write("The database now uses this secret.")
        for what, count in cleared.items():
            self.stdout.write(f"  Set up again: {what} ({count:,})")


def _confirmed() -> bool:
    try:
        return input(WARNING).strip().lower() == "yes"
    except EOFError:
        return False
