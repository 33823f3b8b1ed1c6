from argparse import ArgumentParser
from typing import Any

from assistant.demo import business, orders
from connect_site.runtime.management.commands import serve
from connect_site.runtime.supervisor import PARTS
from mail.models import Mailbox


class Command(serve.Command):
    help = "Run Connect with an invented business, whose mail never leaves this machine."

    def add_arguments(self, parser: ArgumentParser) -> None:
        """The demo runs whole."""

    def handle(self, *args: Any, **options: Any) -> None:
        self.serve([*PARTS, "demo_mail"])

    def prepare(self) -> None:
        orders.reserve_port()
        # After a crash they would still point at the last run's ports.
        Mailbox.within(business.load()).filter(address__in=business.FOLDERS).update(connected=False)

    def way_in(self) -> list[str]:
        return [f"Sign in as:  {business.MANAGER}", f"Password:    {business.password()}"]
