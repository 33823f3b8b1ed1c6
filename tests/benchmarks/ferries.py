"""The invented ferry operator, as a workspace that sends by itself."""

import json
from pathlib import Path

from autonomy.models import Policy
from knowledge import sources
from mail.models import Mailbox
from tests.support.mailroom import SUPPORT, eml

FOLDER = Path(__file__).parents[1] / "quality" / "businesses" / "ferries"


def set_up(workspace, mailroom, files="*"):
    add_knowledge(workspace, files)
    Policy.objects.update_or_create(workspace=workspace, defaults={"auto_send_email": True})
    return Mailbox.objects.create(workspace=workspace, address=SUPPORT, **mailroom.settings)


def add_knowledge(workspace, files="*"):
    for file in sorted((FOLDER / "knowledge").glob(files)):
        sources.add_file(workspace, file.name, file.read_bytes())


def mails(count):
    """Spread evenly over every kind, and each from a customer of its own."""
    lines = (FOLDER / "mail.jsonl").read_text(encoding="utf-8").splitlines()
    picked = (json.loads(lines[number * len(lines) // count]) for number in range(count))
    return [eml(one["body"], one["subject"], f"c{number}@post.example") for number, one in enumerate(picked)]
