import os
import sys
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from assistant.privacy import erasing, exporting
from assistant.privacy.people import Person
from connect_site.errors import Refused
from connect_site.workspaces.commands import add_workspace_option, for_a_terminal, workspace_named


class Command(BaseCommand):
    help = "Export or erase everything that a workspace holds about one person."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        export = actions.add_parser("export", help="write it to a zip")
        export.add_argument(
            "--output", type=Path, metavar="FILE", help="a new file; by default, in this folder"
        )
        erase = actions.add_parser("erase", help="erase it, for good")
        erase.add_argument("--yes", action="store_true", help="do not ask first")
        for action in (export, erase):
            action.add_argument("address", help="their email address")
            add_workspace_option(action)

    def handle(self, *args: Any, **options: Any) -> None:
        address = options["address"].strip()
        if not (address.isprintable() and all(address.rpartition("@"))):
            raise CommandError(f"{address!r} is not an email address. Give all of it, as in ana@example.com.")
        person = Person.at(workspace_named(options["workspace"]), address)
        preview = erasing.preview(person)
        if not (preview.finds_anything or (options["action"] == "export" and preview.restrictions)):
            raise CommandError(f"{person.workspace.slug} has no contact or mail with the address {address}.")
        if options["action"] == "export":
            self._export(person, options["output"] or Path(exporting.file_name(person)))
        else:
            self._erase(person, preview, ask=not options["yes"])

    def _export(self, person: Person, path: Path) -> None:
        try:
            descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror}. Choose another --output.") from None
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.writelines(exporting.export(person, by=None))
        except BaseException:
            path.unlink()  # Or part of an export could be taken for all of it.
            raise
        self.stdout.write(f"Wrote {path}.")

    def _erase(self, person: Person, preview: erasing.Preview, *, ask: bool) -> None:
        self.stdout.write(f"Goes: {', '.join(['their name and address', *preview.goes])}.")
        if preview.unfinished:
            self.stdout.write(f"Not finished yet: {', '.join(preview.unfinished)}.")
        for row in (*preview.restrictions, *preview.kept):
            self.stdout.write(
                for_a_terminal(f"Stays, and names them: {row._meta.verbose_name} “{str(row)[:80]}”")
            )
        if ask and not sys.stdin.isatty():
            raise CommandError("Nothing was erased. This cannot be undone: add --yes to go ahead.")
        if ask and not _agrees():
            raise CommandError("Nothing was erased.")
        try:
            erasing.erase(person, by=None)
        except Refused as refusal:
            raise CommandError(str(refusal)) from None
        self.stdout.write("Erased. Backups and the mail server still have their copies.")


def _agrees() -> bool:
    try:
        return input("This cannot be undone. Type yes to erase: ").strip().lower() == "yes"
    except EOFError:
        return False
