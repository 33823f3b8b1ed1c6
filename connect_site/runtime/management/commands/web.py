from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import BaseCommand


class Command(BaseCommand):
    help = "Run the web server. `serve` runs this for you."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        uvicorn.run(
            "connect_site.asgi:application",
            host=settings.CONNECT_HOST,
            port=settings.CONNECT_PORT,
            lifespan="off",
            log_config=None,
            access_log=False,
            timeout_graceful_shutdown=3,
        )
