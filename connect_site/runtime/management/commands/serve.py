from typing import Any

from django.core.management import BaseCommand

from connect_site.ai import encoders
from connect_site.runtime import supervisor
from connect_site.workspaces import first_run
from connect_site.workspaces.pages import public_url


class Command(BaseCommand):
    help = "Run Connect: the database, the web server, the workers and the mail fetcher."
    children: tuple[str, ...] = supervisor.CHILDREN

    def handle(self, *args: Any, **options: Any) -> None:
        supervisor.check_port()
        encoders.download()
        self.prepare()
        self.stdout.write("Starting Connect.")
        self.stdout.flush()
        supervisor.supervise(self.children, on_ready=self._announce)

    def prepare(self) -> None:
        """Runs before the processes start."""

    def way_in(self) -> list[str]:
        if path := first_run.link():
            return [
                "Create your workspace and its first manager with this one-time link:",
                public_url(path),
            ]
        return []

    def _announce(self) -> None:
        lines = [f"Connect is ready at {public_url('/')}", *self.way_in(), "Ctrl-C stops it."]
        self.stdout.write("\n" + "".join(f"  {line}\n" for line in lines) + "\n")
        self.stdout.flush()
