"""Log lines that hold no mail and no secrets.

An error's own words quote whatever it choked on: a row, a prompt, a server's echo of a password. No pattern
could find those, so a line is built only from what is known to be safe: our own sentences, types, codes, and
places in the code.
"""

import json
import logging
import logging.config
import os
import re
import sys
import threading
import traceback
from collections.abc import Iterator
from datetime import UTC, datetime
from multiprocessing.process import BaseProcess
from typing import Any

from connect_site.errors import SetupError

logger = logging.getLogger(__name__)

OUR_PACKAGES = ("connect_site", "mail", "knowledge", "memory", "autonomy", "assistant")
SERVERS = ("serve", "demo", "web", "workers", "fetcher")  # Other commands speak to whoever typed them.
CODES = ("sqlstate", "smtp_code", "status_code")
FAILED_TASK = re.compile(r"Failed '([\w.]+)'")
FRAME = re.compile(
    r'^(  File "([^"\n]+)", line \d+, in [\w<>]+)\n(?:    .*\n)*([A-Za-z_][\w.]*)?', re.MULTILINE
)
HEADING = "Traceback (most recent call last):"

_run_process = BaseProcess.run


def configure(config: dict[str, Any]) -> None:
    logging.config.dictConfig(config)
    if set(sys.argv[1:2]) & set(SERVERS):
        logging.captureWarnings(True)
        sys.excepthook = lambda _, error, __: logger.critical("The process crashed", exc_info=error)
        threading.excepthook = lambda args: logger.critical("A thread crashed", exc_info=args.exc_value)
        sys.unraisablehook = lambda args: logger.error("A clean-up raised", exc_info=args.exc_value)
        BaseProcess.run = _run_logging_a_crash  # type: ignore[method-assign]


def _run_logging_a_crash(self: BaseProcess) -> None:
    """multiprocessing has no hook, and would print the error's own words."""
    try:
        _run_process(self)
    except Exception:
        logger.critical("A forked process crashed", exc_info=True)
        sys.exit(1)


def formatter(name: str) -> logging.Formatter:
    if name == "debug":
        return logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s")
    return JsonFormatter() if name == "json" else TextFormatter()


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_fields(record))


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = _fields(record)
        line = " ".join("{time} {level} {logger}: {message}".format_map(fields).split())
        return f"{line}\n{fields['traceback']}" if "traceback" in fields else line


def _fields(record: logging.LogRecord) -> dict[str, Any]:
    fields = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "logger": record.name,
        "process": record.process,
        "message": _message(record),
    }
    if record.exc_info and (error := record.exc_info[1]):
        fields |= {"error": _named(error), "traceback": "\n".join(_trace(error, set()))}
    elif record.name == "django-q" and FAILED_TASK.match(text := str(record.msg)):
        fields["traceback"] = "\n".join(_trace_in(text))
    return fields


def _message(record: logging.LogRecord) -> str:
    if isinstance(record.msg, BaseException):
        return _named(record.msg)
    if record.name == "django.security.DisallowedHost":
        return "A request named a host that is not in CONNECT_URL or CONNECT_ALLOWED_HOSTS"
    if hasattr(request := getattr(record, "request", None), "resolver_match"):
        return _request(request, getattr(record, "status_code", "an error"))
    text, package = str(record.msg), record.name.partition(".")[0]
    if package in OUR_PACKAGES:
        return _filled(text, record.args)
    if package == "django-q" and (task := FAILED_TASK.match(text)):
        return f"The task {task[1]} failed"
    if package == "django-q" or (package == "uvicorn" and HEADING not in text):
        return text.strip()  # The rest of their sentences are fixed, and their arguments are left out.
    if record.name == "py.warnings" and (place := re.match(r"\S+:\d+: \w+", record.getMessage())):
        return place[0]
    return f"Logged at {record.pathname}:{record.lineno}"


def _request(request: Any, status: object) -> str:
    """By its pattern, since the address itself may carry a token."""
    route = f"/{request.resolver_match.route}" if request.resolver_match else "an address"
    return f"{request.method[:10]} {route} was answered with {status}"


def _filled(text: str, args: Any) -> str:
    if not args:
        return text
    try:
        return text % tuple(_named(one) if isinstance(one, BaseException) else one for one in args)
    except (TypeError, ValueError):  # Or `logging` would print the arguments themselves.
        return text


def _named(error: BaseException) -> str:
    name = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    if isinstance(error, SetupError):
        return f"{name}: {error}"
    for one in (error, error.__cause__):
        for code in CODES:
            if re.fullmatch(r"\d[0-9A-Z]{2,4}|[A-Z]\w\d{3}", value := str(getattr(one, code, ""))):
                return f"{name} ({code} {value})"
        if type(one).__module__ == "builtins" and isinstance(one, OSError) and isinstance(one.errno, int):
            return f"{name} ({os.strerror(one.errno)})"
    return name


def _trace(error: BaseException, seen: set[int]) -> Iterator[str]:
    seen.add(id(error))
    earlier = [error.__cause__ or (None if error.__suppress_context__ else error.__context__)]
    for one in (*earlier, *(error.exceptions if isinstance(error, BaseExceptionGroup) else ())):
        if one is not None and id(one) not in seen:
            yield from _trace(one, seen)
            yield "That led to:"
    yield HEADING
    yield from (frame.rstrip() for frame in traceback.format_tb(error.__traceback__))
    yield _named(error)


def _trace_in(text: str) -> Iterator[str]:
    """django-q hands over a traceback as text, with the error's words among the frames."""
    yield HEADING
    for frame, file, raised in FRAME.findall(text):
        if os.access(file.replace("\0", ""), os.F_OK):  # Or it is one that a customer pasted into a mail.
            yield f"{frame}\n{raised}".rstrip()
