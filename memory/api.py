from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from ninja import Query
from pydantic import Field

from connect_site.rest.paging import Paging, page_of
from connect_site.rest.resources import Resource
from connect_site.rest.shapes import (
    LONGEST_WORDS,
    UNSET,
    In,
    Out,
    named,
    one_of,
    passing,
)
from connect_site.workspaces.models import Workspace
from connect_site.workspaces.scoping import MemberRequest, owned_or_404
from mail.models import Contact, Mailbox
from mail.terms import Channel
from memory.models import LONGEST_KEY, Memory, Tier
from memory.tags import validate_tags

router = Resource("Memory")

TIERS = {
    Tier.WORKSPACE: "workspace",
    Tier.CHANNEL: "channel",
    Tier.MAILBOX: "mailbox",
    Tier.CONTACT: "contact",
}
ChannelName = Annotated[str, one_of(Channel)]
Key = Annotated[
    str, Field(min_length=1, max_length=LONGEST_KEY, description="For one key the narrowest tier wins.")
]
Directives = Annotated[list[Annotated[str, Field(max_length=200)]], passing(validate_tags)]


class MemoryOut(Out):
    id: UUID
    tier: Annotated[str, one_of(TIERS.values())]
    channel: ChannelName | None
    mailbox_id: UUID | None
    contact_id: UUID | None
    key: str
    text: str
    directives: list[str] = Field(validation_alias="tags")
    created_at: datetime

    @staticmethod
    def rows(workspace: Workspace) -> QuerySet[Memory]:
        return Memory.within(workspace)

    @staticmethod
    def resolve_tier(memory: Memory) -> str:
        return TIERS[Tier(memory.tier)]

    @staticmethod
    def resolve_channel(memory: Memory) -> str | None:
        return memory.channel or None


class MemoryFilters(Paging):
    key: str = UNSET
    channel: ChannelName = UNSET
    mailbox_id: UUID = UNSET
    contact_id: UUID = UNSET


class MemoryChanges(In):
    key: Key = UNSET
    text: str = Field(UNSET, max_length=LONGEST_WORDS)
    tags: Directives = Field(
        UNSET,
        alias="directives",
        max_length=200,
        description="`review`, `escalate`, `block`, `allow`, `never-say:PHRASE`, `max-words:80`, "
        "`language:fr`, `tone:formal`.",
        examples=[["tone:formal"]],
    )


class NewMemory(MemoryChanges):
    """Name a channel, a mailbox or a contact, or none of them for the whole workspace."""

    key: Key
    channel: ChannelName = UNSET
    mailbox_id: UUID = UNSET
    contact_id: UUID = UNSET


@router.get("/memory", response=page_of(MemoryOut))
def list_memory(request: MemberRequest, query: Query[MemoryFilters]) -> Any:
    return query.page(
        MemoryOut.rows(request.workspace), "channel", "mailbox_id", "contact_id", key="key__iexact"
    )


@router.post("/memory", response={201: MemoryOut})
def add_memory(request: MemberRequest, new: NewMemory) -> Memory:
    scopes = {Tier.CHANNEL: new.channel, Tier.MAILBOX: new.mailbox_id, Tier.CONTACT: new.contact_id}
    tier, *others = [tier for tier, scope in scopes.items() if scope] or [Tier.WORKSPACE]
    if others:
        raise ValidationError("Give only one of channel, mailbox_id and contact_id.")
    if new.mailbox_id:
        named(Mailbox.within(request.workspace), new.mailbox_id, "mailbox_id")
    if new.contact_id:
        named(Contact.within(request.workspace), new.contact_id, "contact_id")
    return _saying_something(new.saved_on(Memory(workspace=request.workspace, tier=tier)))


@router.get("/memory/{uuid:id}", response=MemoryOut)
def read_memory(request: MemberRequest, id: UUID) -> Any:
    return MemoryOut.load(request.workspace, id)


@router.patch("/memory/{uuid:id}", response=MemoryOut)
def change_memory(request: MemberRequest, id: UUID, changes: MemoryChanges) -> Memory:
    return _saying_something(changes.saved_on(owned_or_404(request, Memory, id)))


@router.delete("/memory/{uuid:id}", response={204: None})
def delete_memory(request: MemberRequest, id: UUID) -> None:
    owned_or_404(request, Memory, id).delete()


def _saying_something(memory: Memory) -> Memory:
    if not memory.text and not memory.tags:
        raise ValidationError({"text": "Write what to remember, or give a directive."})
    return memory
