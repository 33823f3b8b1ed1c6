import json
import os
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import connection

from assistant.rehearsals.rehearsing import ADDRESS, Rehearsed, rehearse
from assistant.rehearsals.throwaway import throwaway_mailbox
from autonomy.claims import Claim
from autonomy.terms import Verdict
from connect_site.ai import encoders
from connect_site.errors import Refused
from knowledge import sources
from mail.files import mail_files, mails_in, visible_files
from mail.models import Mailbox

SIDE_BY_SIDE = min(os.cpu_count() or 1, 8)


class Command(BaseCommand):
    help = "Show what Connect would do with saved mail. Nothing is sent or kept."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("mail", nargs="+", type=Path, help=".eml files, mbox files or folders of them")
        parser.add_argument(
            "--knowledge", type=Path, metavar="PATH", help="a file or a folder to answer from"
        )
        parser.add_argument("--mailbox", default=ADDRESS, metavar="ADDRESS", help="your support address")
        parser.add_argument("--json", action="store_true", help="print one JSON line for each message")

    def handle(self, *args: Any, **options: Any) -> None:
        self.stderr.style_func = None
        knowledge: Path | None = options["knowledge"]
        for path in filter(None, [*options["mail"], knowledge]):
            if not os.access(path, os.R_OK):
                raise CommandError(f"{path} does not exist, or cannot be read.")
        if not (files := mail_files(options["mail"])):
            raise CommandError("Found no mail there. Give .eml files, mbox files or folders of them.")
        encoders.download()
        tally: Counter[str] = Counter()
        with throwaway_mailbox(options["mailbox"]) as mailbox:
            if knowledge:
                self._learn(mailbox, knowledge)
            if not options["json"]:
                self.stdout.write(_row("OUTCOME", "CONF.", "FROM", "SUBJECT", "REASON"))
            for file, result in _rehearse_all(mailbox, files):
                self.stdout.write(json.dumps(_as_json(file, result)) if options["json"] else _as_row(result))
                tally[result.outcome] += 1
                if options["json"] and tally.total() % 50 == 0:
                    self.stderr.write(f"{tally.total()} messages")
        summary = (
            f"{tally.total()} in all: {tally['send']} would be sent, {tally['hold']} held, "
            f"{tally['escalate']} escalated and {tally['drop']} dropped."
        )
        self.stderr.write(summary) if options["json"] else self.stdout.write(f"\n{summary}")

    def _learn(self, mailbox: Mailbox, path: Path) -> None:
        files = visible_files(path) if path.is_dir() else [path]
        self.stderr.write(f"Reading knowledge from {path}")
        learned = 0
        for file in files:
            name = str(file.relative_to(path)) if path.is_dir() else file.name
            try:
                sources.add_file(mailbox.workspace, name, file.read_bytes())
                learned += 1
            except (Refused, OSError) as error:
                self.stderr.write(f"Skipped: {error}")
        if not learned:
            raise CommandError(f"Found no knowledge that can be read in {path}.")


def _rehearse_all(mailbox: Mailbox, files: Sequence[Path]) -> Iterator[tuple[Path, Rehearsed]]:
    """In order, with only a few mails in memory at a time."""

    def in_the_pool(raw: bytes) -> Rehearsed:
        try:
            return rehearse(mailbox, raw)
        finally:
            connection.close()

    pending: deque[tuple[Path, Future[Rehearsed]]] = deque()
    with ThreadPoolExecutor(SIDE_BY_SIDE) as pool:
        for file in files:
            for raw in mails_in(file):
                pending.append((file, pool.submit(in_the_pool, raw)))
                if len(pending) > 2 * SIDE_BY_SIDE:
                    done, future = pending.popleft()
                    yield done, future.result()
        yield from ((done, future.result()) for done, future in pending)


def _as_json(file: Path, result: Rehearsed) -> dict[str, object]:
    return {
        "file": str(file),
        "from": result.sender,
        "subject": result.letter.subject,
        "attachments": [part.name for part in result.letter.attachments],
        "text": result.letter.text,
        "outcome": result.outcome,
        "code": result.code,
        "reason": result.reason,
        "confidence": result.confidence,
        "reply": result.reply,
        "sentences": [_sentence(claim) for claim in result.claims],
    }


def _sentence(claim: Claim) -> dict[str, object]:
    fact = claim.facts[0] if claim.facts else None
    return {
        "text": claim.text,
        "supported": None if claim.verdict == Verdict.COURTESY else claim.verdict == Verdict.SUPPORTED,
        "source": Path(fact.source.file_name).name if fact else None,
        "quote": fact.text if fact else None,
    }


def _as_row(result: Rehearsed) -> str:
    confidence = "" if result.confidence is None else f"{result.confidence:.0%}"
    return _row(result.outcome, confidence, result.sender, result.letter.subject, result.reason)


def _row(outcome: str, confidence: str, sender: str, subject: str, reason: str) -> str:
    row = f"{outcome:<9}{confidence:>5}  {sender:<30.28}{subject:<34.32}{reason:.110}"
    return "".join(char if char.isprintable() else " " for char in row)  # A mail must not steer the terminal.
