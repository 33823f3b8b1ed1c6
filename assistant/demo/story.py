"""Puts the mail of mail.toml through the real pipeline, once, with the few things that staff do to it."""

import struct
import threading
import tomllib
import zlib
from contextlib import suppress
from datetime import timedelta
from email import policy
from email.message import EmailMessage
from email.utils import format_datetime
from pathlib import Path
from typing import Any

from django.utils import timezone

from assistant.demo.business import MANAGER, SUPPORT
from assistant.demo.post_office import PostOffice
from autonomy import drafts
from autonomy.models import Draft, Policy
from connect_site import home
from connect_site.errors import Refused
from connect_site.workspaces.models import User, Workspace
from mail.models import Message
from mail.reading import read_letter
from mail.terms import State


def scenes() -> list[dict[str, Any]]:
    return tomllib.loads((Path(__file__).parent / "mail.toml").read_text("utf-8"))["mail"]


def tell(workspace: Workspace, office: PostOffice, stop: threading.Event) -> None:
    """Safe to interrupt and run again: the same mail a second time is the same message."""
    told = home.home_dir() / "demo" / f"told-{workspace.pk}"
    if told.exists():
        return
    for number, scene in enumerate(scenes()):
        raw = as_mail(workspace, number, scene)
        message = Message.within(workspace).filter(identity=read_letter(raw).identity)
        if scene["subject"].startswith("Re:"):  # A reply needs the earlier mail to have been answered.
            _wait_until_worked(workspace, stop)
        arrived = timezone.now() - timedelta(days=scene.get("days_old", 0))
        office.deliver(scene.get("to", SUPPORT), raw, arrived)
        while not message.exists() and not stop.wait(0.05):
            pass
        if "then" in scene:
            _wait_until_worked(workspace, stop)
        if stop.is_set():
            return
        _act(message.get(), scene)
    told.touch()


def as_mail(workspace: Workspace, number: int, scene: dict[str, Any]) -> bytes:
    mail = EmailMessage(policy.SMTP)
    headers = {
        "From": scene["from"],
        "To": scene.get("to", SUPPORT),
        "Subject": scene["subject"],
        "Date": format_datetime(workspace.created_at),
        "Message-ID": f"<demo-{number}@post.example>",
    }
    for name, value in (headers | scene.get("headers", {})).items():
        mail[name] = value
    mail.set_content(scene["text"])
    if scene.get("photo"):
        mail.add_attachment(_photo(), maintype="image", subtype="png", filename="broken-zip.png")
        mail.set_boundary("photo")
    return bytes(mail)


def _wait_until_worked(workspace: Workspace, stop: threading.Event) -> None:
    while Message.within(workspace).filter(state=State.WAITING).exists() and not stop.wait(0.05):
        pass


def _act(message: Message, scene: dict[str, Any]) -> None:
    if scene.get("then") == "turn_on_auto_send":
        Policy.within(message.workspace).update(auto_send_email=True)
    elif "then" in scene and (draft := message.drafts.filter(status=Draft.Status.HELD).first()):
        manager = User.objects.get(email=MANAGER)
        with suppress(Refused):  # Somebody who has signed in got there first.
            if "edit" in scene:
                drafts.edit(draft, scene["edit"], by=manager)
            if scene["then"] == "send":
                drafts.release(draft, by=manager)
            elif scene["then"] == "discard":
                drafts.discard(draft, by=manager)


def _photo(width: int = 640, height: int = 480) -> bytes:
    """A PNG of green canvas with a zip down the middle."""

    def chunk(data: bytes) -> bytes:
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    side = b"\x3a\x6b\x45" * (width // 2 - 20)
    rows = b"".join(b"\0" + side + bytes([200 if y // 8 % 2 else 60]) * 120 + side for y in range(height))
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(rows),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))
