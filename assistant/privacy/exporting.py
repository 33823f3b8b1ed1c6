"""Everything that is held about one person, as a zip that is written while it is read."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Prefetch, QuerySet
from django.utils import timezone

from assistant.models import PrivacyAction
from assistant.privacy.amounts import in_words
from assistant.privacy.people import Person
from autonomy.models import Draft, DraftFile
from connect_site.workspaces.models import User
from knowledge.models import Record
from mail.models import Attachment, Message, RawMail, Thread

FORMAT, VERSION = "connect-contact", 1
MANIFEST = "contact.json"
LONGEST_NAME = 120  # Bytes. File systems take 255.
OF_A_MAIL = "id received_at ours sender sender_name to cc subject text message_id state reason"


def export(person: Person, *, by: User | None) -> Iterator[bytes]:
    """Reads and logs at once. The files are read one at a time, as the pieces are asked for."""
    contents = _Contents(person)
    manifest = json.dumps(contents.described(), cls=DjangoJSONEncoder, indent=2, ensure_ascii=False)
    counts = {"thread": person.threads().filter(merged_into=None).count(), "mail": person.messages().count()}
    PrivacyAction.objects.create(
        workspace=person.workspace,
        kind=PrivacyAction.Kind.EXPORTED,
        detail=", ".join(in_words(counts)) or "no mail",
        by=by,
    )
    return _zipped(manifest, contents.files)


def file_name(person: Person) -> str:
    """It names nobody, since it stays behind in a browser's history."""
    now = timezone.localtime(timezone=person.workspace.zone)
    return f"{person.workspace.slug}-contact-{now:%Y-%m-%d-%H%M%S}.zip"


@dataclass
class _Contents:
    person: Person
    files: dict[str, QuerySet[Any]] = field(default_factory=dict)  # By path: the row that has its content.

    def described(self) -> dict[str, Any]:
        person = self.person
        threads = person.threads().filter(merged_into=None).select_related("mailbox")
        rehearsed = "sent_at sender_name subject text draft staff_reply"
        return {
            "format": FORMAT,
            "version": VERSION,
            "exported_at": timezone.now(),
            "business": person.workspace.name,
            "address": person.address,
            "contact": _fields(person.contact, "name lead created_at") if person.contact else None,
            "do_not_contact": _each(person.restrictions(), "kind reason created_at"),
            "calls": _each(person.calls(), "notes created_at"),
            "memory": _each(person.memory(), "key text tags created_at"),
            "threads": [self._thread(thread) for thread in threads.order_by("created_at")],
            "filtered_mail": self._mails(person.filtered()),
            "lookup_records": [self._record(record) for record in person.records().order_by("created_at")],
            "rehearsed_mail": _each(person.rehearsed(), rehearsed),
        }

    def _thread(self, thread: Thread) -> dict[str, Any]:
        drafts = thread.drafts.prefetch_related(Prefetch("files", DraftFile.objects.defer("content")))
        return _fields(thread, "id subject channel stage tags guidance created_at") | {
            "mailbox": thread.mailbox.address,
            "mail": self._mails(thread.messages.all()),
            "drafts": [self._draft(draft) for draft in drafts.order_by("created_at")],
            "notes": _each(thread.notes.all(), "text is_guidance created_at"),
            "follow_ups": _each(thread.follow_ups.all(), "promise due_at done_at created_at"),
            "decisions": _each(thread.decisions.all(), "outcome code confidence created_at"),
        }

    def _mails(self, messages: QuerySet[Message]) -> list[dict[str, Any]]:
        originals = set(RawMail.objects.filter(message__in=messages).values_list("message", flat=True))
        attachments = Prefetch("attachments", Attachment.objects.defer("content").order_by("created_at"))
        described = []
        for mail in messages.defer("words").prefetch_related(attachments, "askings").order_by("received_at"):
            path = f"mail/{mail.received_at:%Y-%m-%d-%H%M%S}-{mail.pk}.eml" if mail.pk in originals else None
            if path:
                self.files[path] = RawMail.objects.filter(message=mail.pk)
            more = {
                "original": path,
                "attachments": [self._file(one) for one in mail.attachments.all()],
                "unanswered_questions": [asking.question for asking in mail.askings.all()],
            }
            described.append(_fields(mail, OF_A_MAIL) | more)
        return described

    def _draft(self, draft: Draft) -> dict[str, Any]:
        return _fields(draft, "purpose status to cc confidence reason created_at") | {
            "revisions": _each(draft.revisions.all(), "number text created_at"),
            "files": [self._file(one) for one in draft.files.all()],
        }

    def _record(self, record: Record) -> dict[str, Any]:
        """What they asked about may have turned out to be somebody else's."""
        theirs = record.address.lower() == self.person.address and bool(record.address)
        return _fields(record, "name reference created_at") | {"values": record.values if theirs else None}

    def _file(self, file: Attachment | DraftFile) -> dict[str, Any]:
        path = f"attachments/{file.pk}/{_safe(file.name)}"
        self.files[path] = type(file).objects.filter(pk=file.pk)
        return _fields(file, "name content_type") | {"path": path}


def _fields(row: object, names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names.split()}


def _each(rows: QuerySet[Any], names: str) -> list[dict[str, Any]]:
    return list(rows.order_by("created_at").values(*names.split()))


def _safe(name: str) -> str:
    """The sender chose it. The end is kept, since that says what kind of file it is."""
    plain = re.sub(r"[^\w .()-]", "_", name).encode()[-LONGEST_NAME:].decode(errors="ignore")
    return plain.strip(". ") or "attachment"


class _Pipe(io.RawIOBase):
    """It cannot seek, so `zipfile` never goes back to what has been sent."""

    def __init__(self) -> None:
        self.pieces: list[bytes] = []

    def write(self, piece: Any) -> int:
        self.pieces.append(bytes(piece))
        return len(piece)

    def drain(self) -> bytes:
        pieces, self.pieces = self.pieces, []
        return b"".join(pieces)


def _zipped(manifest: str, files: dict[str, QuerySet[Any]]) -> Iterator[bytes]:
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MANIFEST, manifest)
        for path, row in files.items():
            for content in row.values_list("content", flat=True):  # None, if it was deleted meanwhile.
                archive.writestr(path, bytes(content))
            yield pipe.drain()
    yield pipe.drain()
