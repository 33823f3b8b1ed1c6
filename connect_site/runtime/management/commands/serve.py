from argparse import ArgumentParser
from collections.abc import Sequence
from functools import partial
from typing import Any

from django.core.checks import Tags
from django.core.management import BaseCommand

from connect_site.ai import encoders
from connect_site.errors import SetupError
from connect_site.runtime import checks, supervisor
from connect_site.runtime.supervisor import PARTS
from connect_site.workspaces import first_run
from connect_site.workspaces.pages import public_url


class Command(BaseCommand):
    help = "Run Connect: the web server, the workers and the mail fetcher, or some of them."
    # Those of settings. The rest check the code, and would load every page in a process that serves none.
    requires_system_checks = [checks.TAG, Tags.security, Tags.compatibility]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "parts", nargs="*", metavar="PART", help=f"Run only these, of: {', '.join(PARTS)}. Default: all."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if unknown := [part for part in options["parts"] if part not in PARTS]:
            raise SetupError(f"There is no part called {unknown[0]!r}. The parts are {', '.join(PARTS)}.")
        self.serve([part for part in PARTS if part in (options["parts"] or PARTS)])

    def serve(self, parts: Sequence[str]) -> None:
        if "web" in parts:
            supervisor.check_port()
        encoders.download()
        self.prepare()
        self.stdout.write("Starting Connect.")
        self.stdout.flush()
        supervisor.supervise(parts, on_ready=partial(self._announce, parts))

    def prepare(self) -> None:
        """Runs before the processes start."""

    def way_in(self) -> list[str]:
        if path := first_run.link():
            return [
                "Create your workspace and its first manager with this one-time link:",
                public_url(path),
            ]
        return []

    def _announce(self, parts: Sequence[str]) -> None:
        lines = [f"Connect is ready at {public_url('/')}", *self.way_in()] if "web" in parts else []
        if missing := [part for part in PARTS if part not in parts]:
            lines.append(f"Running here: {', '.join(parts)}. Run elsewhere: {', '.join(missing)}.")
        self.stdout.write("\n" + "".join(f"  {line}\n" for line in [*lines, "Ctrl-C stops it."]) + "\n")
        self.stdout.flush()
