import threading
import time
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import BaseCommand
from django.db import connection
from psycopg_pool import ConnectionPool

# A new Postgres backend has cold caches, which slow every page. The workers fork, so they get no pool.
# It stops trying soon, so that the first request after an outage does not wait out a long back-off.
POOL = {"min_size": 2, "max_size": 40, "timeout": 10, "reconnect_timeout": 2}
CHECK_SECONDS = 2


class Command(BaseCommand):
    help = "Run the web server. `serve` runs this for you."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        connection.close()
        connection.settings_dict["OPTIONS"]["pool"] = POOL
        pool = connection.pool  # type: ignore[attr-defined]
        threading.Thread(target=_drop_dead_connections, args=[pool], daemon=True).start()
        uvicorn.run(
            "connect_site.asgi:application",
            host=settings.CONNECT_HOST,
            port=settings.CONNECT_PORT,
            lifespan="off",
            forwarded_allow_ips=settings.CONNECT_TRUSTED_PROXIES,
            server_header=False,
            log_config=None,
            access_log=False,  # Some addresses carry a token, or the words of a search.
            timeout_graceful_shutdown=3,
        )


def _drop_dead_connections(pool: ConnectionPool) -> None:
    """A request that finds them itself waits twice as long after each, and times out at the fourth."""
    while True:
        time.sleep(CHECK_SECONDS)
        if not pool.closed:
            pool.check()
