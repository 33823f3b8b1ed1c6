"""`connect-mail`: Django's management commands, with the database started and migrated first."""

import os
import signal
import sys
from contextlib import ExitStack

import django
from django.core.management import execute_from_command_line, get_commands

from connect_site.errors import SetupError
from connect_site.runtime import postgres, schema

NEED_NO_DATABASE = {"check", "collectstatic", "diffsettings", "trace"}
MANAGE_THE_SCHEMA = {"makemigrations", "migrate", "showmigrations", "sqlmigrate"}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "connect_site.settings"
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # So that clean-up runs.
    try:
        _run(["connect-mail", *sys.argv[1:]])
    except SetupError as error:
        sys.exit(f"connect-mail: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def _run(argv: list[str]) -> None:
    django.setup()
    command = argv[1] if len(argv) > 1 and not {"-h", "--help"} & set(argv) else ""
    with ExitStack() as stack:
        if command in get_commands() and command not in NEED_NO_DATABASE:
            if postgres.is_embedded():
                stack.enter_context(postgres.running())
            if command not in MANAGE_THE_SCHEMA:
                schema.migrate()
        execute_from_command_line(argv)
