"""Real IMAP and SMTP servers that listen on loopback only and pass nothing on, for the demo and the tests."""

import asyncio
import secrets
import threading
from argparse import Namespace
from collections.abc import Coroutine
from contextlib import suppress
from datetime import datetime
from typing import Any, Self

from aiosmtpd.smtp import SMTP
from imapclient import IMAPClient
from proxyprotocol.reader import ProxyProtocolReader
from pymap.backend.dict import DictBackend
from pymap.imap import IMAPServer
from pysasl.hashing import Cleartext

from mail.models import Mailbox

HOST = "127.0.0.1"
USER = "connect"


class LoopbackServers:
    """`smtp_handler` is an aiosmtpd handler, and is given all that is sent."""

    def __init__(self, smtp_handler: object) -> None:
        self.smtp_handler = smtp_handler
        self.password = secrets.token_urlsafe()
        self.loop = asyncio.new_event_loop()
        self.thread = threading.Thread(target=self.loop.run_forever, daemon=True)

    def __enter__(self) -> Self:
        self.thread.start()
        self.imap, self.smtp = self._run(self._listen())
        return self

    def __exit__(self, *_: object) -> None:
        self._run(self._close())
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()

    @property
    def settings(self) -> dict[str, Any]:
        """The fields of a `Mailbox` that uses these servers."""
        return {
            "username": USER,
            "password": self.password,
            "imap_host": HOST,
            "imap_port": self.imap.sockets[0].getsockname()[1],
            "imap_security": Mailbox.Security.NONE,
            "smtp_host": HOST,
            "smtp_port": self.smtp.sockets[0].getsockname()[1],
            "smtp_security": Mailbox.Security.NONE,
        }

    def client(self) -> IMAPClient:
        client = IMAPClient(HOST, self.settings["imap_port"], ssl=False, timeout=30)
        client.login(USER, self.password)
        return client

    def deliver(self, raw: bytes, received_at: datetime | None = None, folder: str = "INBOX") -> None:
        with self.client() as client:
            client.append(folder, raw, msg_time=received_at)

    async def _listen(self) -> tuple[asyncio.Server, asyncio.Server]:
        options = Namespace(
            host=HOST, port=0, debug=False, cert=None, key=None, tls=False, passlib_cfg=None,
            proxy_protocol=None, demo_data=False, demo_user=USER, demo_password=self.password,
        )  # fmt: skip
        backend, config = await DictBackend.init(options, hash_context=Cleartext())
        config.apply_context()
        serve = ProxyProtocolReader(config.proxy_protocol).get_callback(IMAPServer(backend.login, config))

        async def serve_imap(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            with suppress(asyncio.CancelledError, ConnectionError):
                await serve(reader, writer)

        return (
            await asyncio.start_server(serve_imap, HOST, 0),
            await self.loop.create_server(lambda: SMTP(self.smtp_handler, hostname="localhost"), HOST, 0),
        )

    async def _close(self) -> None:
        self.imap.close()
        self.smtp.close()
        sessions = asyncio.all_tasks() - {asyncio.current_task()}
        for session in sessions:
            session.cancel()
        if sessions:
            await asyncio.wait(sessions, timeout=2)

    def _run(self, coroutine: Coroutine[Any, Any, Any]) -> Any:
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result()
