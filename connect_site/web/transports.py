"""Transports that ask the guard at the moment of connecting, so no redirect or DNS answer gets round it."""

import asyncio
import ssl
import time
from functools import cache
from typing import Any

import httpcore2
import httpx2

from connect_site.web import guard


class GuardedTransport(httpx2.HTTPTransport):
    """All its requests together get `seconds`, however slowly a server drips its answer."""

    def __init__(self, seconds: float) -> None:
        # httpx2 has no argument for a network backend, and a transport is nothing but its pool.
        backend = _Backend(time.monotonic() + seconds)
        self._pool = httpcore2.ConnectionPool(ssl_context=tls_context(), network_backend=backend)


class AsyncGuardedTransport(httpx2.AsyncHTTPTransport):
    """Its caller caps the time, with `asyncio.timeout`."""

    def __init__(self) -> None:
        self._pool = httpcore2.AsyncConnectionPool(
            ssl_context=tls_context(),
            network_backend=_AsyncBackend(),
            max_connections=None,
            keepalive_expiry=5,
        )


class _Backend(httpcore2.NetworkBackend):
    def __init__(self, deadline: float) -> None:
        self.deadline = deadline

    def connect_tcp(
        self, host: str, port: int, timeout: float | None = None, *args: Any, **kwargs: Any
    ) -> httpcore2.NetworkStream:
        numbers = _resolve(host, port)
        while True:
            share = _left(self.deadline, timeout) / len(numbers)
            try:
                stream = httpcore2.SyncBackend().connect_tcp(numbers.pop(0), port, share, *args, **kwargs)
                return _TimedStream(stream, self.deadline)
            except (httpcore2.ConnectError, httpcore2.ConnectTimeout):
                if not numbers:
                    raise


class _AsyncBackend(httpcore2.AsyncNetworkBackend):
    async def connect_tcp(self, host: str, port: int, *args: Any, **kwargs: Any) -> Any:
        numbers = await asyncio.to_thread(_resolve, host, port)
        backend: Any = httpcore2.AnyIOBackend()
        while True:
            try:
                return await backend.connect_tcp(numbers.pop(0), port, *args, **kwargs)
            except (httpcore2.ConnectError, httpcore2.ConnectTimeout):
                if not numbers:
                    raise


class _TimedStream(httpcore2.NetworkStream):
    def __init__(self, stream: httpcore2.NetworkStream, deadline: float) -> None:
        self.stream, self.deadline = stream, deadline

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self.stream.read(max_bytes, _left(self.deadline, timeout))

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self.stream.write(buffer, _left(self.deadline, timeout))

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore2.NetworkStream:
        secured = self.stream.start_tls(ssl_context, server_hostname, _left(self.deadline, timeout))
        return _TimedStream(secured, self.deadline)

    def close(self) -> None:
        self.stream.close()

    def get_extra_info(self, info: str) -> Any:
        return self.stream.get_extra_info(info)


def _resolve(host: str, port: int) -> list[str]:
    try:
        return guard.resolve(host, port)
    except (OSError, UnicodeError) as error:
        raise httpcore2.ConnectError(str(error)) from error


def _left(deadline: float, timeout: float | None) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise httpcore2.ReadTimeout("The time for the whole request is up")
    return min(left, timeout or left)


@cache
def tls_context() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
