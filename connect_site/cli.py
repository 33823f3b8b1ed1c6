"""`connect-mail`: Django's management commands, with the database started and migrated first."""

import gc
import os
import signal
import sys
from contextlib import ExitStack
from importlib.metadata import version

import django
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from connect_site.errors import SetupError
from connect_site.home import APP_NAME
from connect_site.runtime import postgres, schema
from connect_site.runtime.logs import OUR_PACKAGES

NEED_NO_DATABASE = {"check", "collectstatic", "diffsettings", "trace"}
OPEN_IT_THEMSELVES = {"backup", "doctor", "restore", "secret"}
MANAGE_THE_SCHEMA = {"makemigrations", "migrate", "showmigrations", "sqlmigrate"}
RUN_CONNECT = ("serve", "demo")
INTERNAL = {"web", "workers", "fetcher", "demo_mail"}
COLLECT_AFTER = 20_000  # New objects. At Python's usual 700, a tenth of a start is spent looking for garbage.


def main() -> None:
    gc.set_threshold(COLLECT_AFTER)
    os.environ["DJANGO_SETTINGS_MODULE"] = "connect_site.settings"
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # So that clean-up runs.
    try:
        match sys.argv[1:]:
            case ["--version" | "version"]:
                print(f"{APP_NAME} {version(APP_NAME)}")
            case [] | ["-h" | "--help" | "help"]:
                print(_usage())
            case arguments:
                _run([APP_NAME, *arguments])
    except SetupError as error:
        sys.exit(f"{APP_NAME}: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def _run(argv: list[str]) -> None:
    django.setup()
    command = "" if {"-h", "--help"} & set(argv) else argv[1]
    with ExitStack() as stack:
        if command in get_commands() and command not in NEED_NO_DATABASE | OPEN_IT_THEMSELVES:
            stack.enter_context(postgres.available())
            if command not in MANAGE_THE_SCHEMA:
                _get_ready(command)
            elif command == "migrate":
                schema.connect()
                schema.refuse_newer(MigrationLoader(connection))
        execute_from_command_line(argv)


def _get_ready(command: str) -> None:
    from connect_site.runtime import pause, secret  # They import models, which need Django set up.

    schema.migrate()
    secret.check()
    if command in RUN_CONNECT and pause.is_paused():
        print(pause.NOTICE, flush=True)
    connection.close()


def _usage() -> str:
    django.setup()
    ours = {name: app for name, app in get_commands().items() if app.partition(".")[0] in OUR_PACKAGES}
    names = [*RUN_CONNECT, *sorted(ours.keys() - INTERNAL - set(RUN_CONNECT))]
    width = max(map(len, names))
    return "\n".join(
        [
            f"Usage: {APP_NAME} COMMAND [OPTIONS]\n",
            *(f"  {name:{width}}  {load_command_class(ours[name], name).help}" for name in names),
            f"\n`{APP_NAME} COMMAND --help` gives a command's options, and `--version` the version.",
            "Django's commands work too, such as createsuperuser, changepassword and check.",
        ]
    )
