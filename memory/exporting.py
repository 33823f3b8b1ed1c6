"""Memory as a sheet, and that sheet as memory again."""

from django.core.exceptions import ValidationError
from django.db import transaction

from connect_site.errors import Refused
from connect_site.sheets import read_sheet, write_sheet
from connect_site.workspaces.models import Workspace
from mail.models import Contact, Mailbox
from memory.models import Memory, Tier

MEMORY = "memory.csv"
_COLUMNS = ("tier", "applies_to", "key", "text", "tags")
_TIERS = {tier.label.lower(): tier for tier in Tier}


def sheet_of(workspace: Workspace) -> bytes:
    rows = Memory.within(workspace).select_related("mailbox", "contact")
    return write_sheet(
        _COLUMNS,
        (
            {
                "tier": Tier(row.tier).label.lower(),
                "applies_to": getattr(row.contact or row.mailbox, "address", row.channel),
                "key": row.key,
                "text": row.text,
                "tags": "\n".join(row.tags),
            }
            for row in rows.order_by("tier", "key", "channel", "mailbox__address", "contact__address")
        ),
    )


def restore(workspace: Workspace, sheet: str) -> tuple[int, list[str]]:
    """How many rows were kept, and why each of the others was not."""
    rows, faults = read_sheet(MEMORY, sheet, _COLUMNS), []
    for number, row in enumerate(rows, 2):
        try:
            _keep(workspace, row)
        except (Refused, ValidationError) as error:
            faults.append(f"Row {number}: {' '.join(getattr(error, 'messages', [str(error)]))}")
    return len(rows) - len(faults), faults


@transaction.atomic
def _keep(workspace: Workspace, row: dict[str, str]) -> None:
    tier, name = _TIERS.get(row["tier"].strip().lower()), row["applies_to"].strip().lower()
    if tier is None:
        raise Refused(f"The tier must be one of {', '.join(_TIERS)}.")
    memory = Memory(workspace=workspace, tier=tier, key=row["key"], channel=name)
    if tier == Tier.MAILBOX:
        memory.mailbox = Mailbox.within(workspace).filter(address=name).first()
        if not memory.mailbox:
            raise Refused(f"{name} is no mailbox here. Connect it, and import again.")
    elif tier == Tier.CONTACT:
        Contact(address=name).clean_fields(exclude=["workspace"])
        memory.contact = Contact.objects.get_or_create(workspace=workspace, address=name)[0]
    memory.clean()
    identity = {field: getattr(memory, field) for field in ("tier", "channel", "mailbox", "contact", "key")}
    memory = Memory.within(workspace).filter(**identity).first() or memory
    memory.text, memory.tags = row["text"], [tag.strip() for tag in row["tags"].split("\n") if tag.strip()]
    memory.full_clean()
    memory.save()
