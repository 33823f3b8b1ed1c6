import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from django.core.management.base import BaseCommand, CommandError, CommandParser

from autonomy.terms import Verdict
from autonomy.tracing import trace

SUPPORTED = {Verdict.SUPPORTED: True, Verdict.UNSUPPORTED: False, Verdict.COURTESY: None}
SHAPE = 'Each line must be like {"id": 1, "sources": ["text"], "sentence": "text"}.'


class Case(NamedTuple):
    id: Any
    sources: list[str]
    sentence: str


class Command(BaseCommand):
    help = "Check sentences against their sources, by the same tracing that gates drafts."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help=f"A JSON Lines file, or - for standard input. {SHAPE}")
        parser.add_argument("--why", action="store_true", help="Add the reason to each unsupported sentence.")

    def handle(self, *args: Any, file: str, why: bool, **options: Any) -> None:
        cases = list(_cases(file))  # A bad line stops the run before any of it is printed.
        if not cases:
            raise CommandError(f"{file} is empty. {SHAPE}")
        for case in cases:
            [traced] = trace([case.sentence], case.sources)
            result = {"id": case.id, "supported": SUPPORTED[traced.verdict]}
            if why and traced.why:
                result["why"] = traced.why
            self.stdout.write(json.dumps(result))
            self.stdout.flush()


def _cases(file: str) -> Iterator[Case]:
    # Not splitlines(): JSON allows U+2028 inside a string.
    for number, line in enumerate(_text(file).replace("\r\n", "\n").replace("\r", "\n").split("\n"), start=1):
        if line := line.strip().lstrip("\ufeff"):
            try:
                yield _case(json.loads(line))
            except json.JSONDecodeError as error:
                cause = f"not JSON at column {error.colno} ({error.msg})"
                raise CommandError(f"{file}, line {number}: {cause}. {SHAPE}") from error
            except (ValueError, RecursionError) as error:
                raise CommandError(f"{file}, line {number}: {error}. {SHAPE}") from error


def _text(file: str) -> str:
    try:
        raw = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    except OSError as error:
        raise CommandError(f"Cannot read {file}: {error.strerror}.") from error
    encoding = json.detect_encoding(raw)
    try:
        return raw.decode(encoding)
    except UnicodeDecodeError as error:
        number = raw.count(b"\n", 0, error.start) + 1
        raise CommandError(
            f"{file}, line {number}: not {encoding.upper()} text. Save it as UTF-8."
        ) from error


def _case(row: Any) -> Case:
    if not isinstance(row, dict):
        raise ValueError("not a JSON object")
    if missing := [key for key in Case._fields if key not in row]:
        raise ValueError(f'"{missing[0]}" is missing')
    sources = [row["sources"]] if isinstance(row["sources"], str) else row["sources"]
    if not isinstance(sources, list) or not all(isinstance(source, str) for source in sources):
        raise ValueError('"sources" is not a list of texts')
    if not isinstance(row["sentence"], str) or not row["sentence"].strip():
        raise ValueError('"sentence" is empty or not text')
    return Case(row["id"], sources, row["sentence"])
