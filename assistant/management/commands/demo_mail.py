from typing import Any

from django.core.management import BaseCommand
from django.db import connection

from assistant.demo import business, orders, story
from assistant.demo.post_office import PostOffice
from connect_site.runtime.signals import stop_on_signal


class Command(BaseCommand):
    help = "Run the demo's loopback mail servers and order service. `demo` runs this for you."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        stop, workspace, office = stop_on_signal(), business.load(), PostOffice()
        with office.open_for(workspace), orders.open_for(workspace):
            story.tell(workspace, office, stop)
            connection.close()
            stop.wait()
