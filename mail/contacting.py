"""The do-not-contact list, and the one check on whether an address may be written to."""

from collections.abc import Collection, Sequence

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction

from connect_site.errors import Refused
from connect_site.workspaces.models import Change, User, Workspace
from mail.filters.relays import why_no_customer
from mail.models import Restriction
from mail.reading import Address
from mail.rules import rules_for

BECAUSE = {
    Restriction.Kind.DO_NOT_CONTACT.value: "is on the do-not-contact list",
    Restriction.Kind.SUPPRESSED.value: "is suppressed after a bounce or a complaint",
    Restriction.Kind.UNSUBSCRIBED.value: "has unsubscribed",
}


def why_not_contact(
    workspace: Workspace, addresses: Sequence[str], *, asked: Collection[str] = (), automatic: bool = False
) -> str:
    """Why a mail to these addresses may not leave; empty if it may.

    `asked` are those whose question a person is answering, which an unsubscribe does not prevent.
    """
    for address in addresses:
        try:
            validate_email(address)
        except ValidationError:
            return (
                f"“{address}” is not an address that mail can go to" if address else "The mail has no sender"
            )
        if automatic and (why := why_no_customer(Address(address), rules_for(workspace))):
            return why
    for entry in Restriction.within(workspace).filter(address__in=[address.lower() for address in addresses]):
        if not (entry.kind == Restriction.Kind.UNSUBSCRIBED and entry.address in asked):
            return f"{entry.address} {BECAUSE[entry.kind]}"
    return ""


def restrict(workspace: Workspace, address: str, kind: str, reason: str) -> None:
    Restriction.objects.get_or_create(
        workspace=workspace, address=address.lower(), kind=kind, defaults={"reason": reason[:300]}
    )


@transaction.atomic
def clear(entry: Restriction, *, why: str, by: User) -> None:
    if not Restriction.objects.filter(pk=entry.pk).delete()[0]:
        raise Refused("Somebody has just cleared this entry.")
    was = f"{entry.get_kind_display()} ({entry.reason})" if entry.reason else entry.get_kind_display()
    Change.log(entry.workspace, Change.Kind.CLEARED, entry.address, f"Was: {was}. {why}".strip(), by=by)
