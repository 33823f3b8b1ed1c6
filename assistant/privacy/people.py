"""Which rows are one person's."""

import re
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from django.db.models import F, Func, Q, QuerySet, TextField, Value

from assistant.models import RehearsedMail
from connect_site.workspaces.models import Workspace
from knowledge.models import Record
from mail.models import Call, Contact, Mailbox, Message, RawMail, Restriction, Thread
from memory.models import Memory

BY_A_MACHINE = "machine"  # The filter that drops bounces and auto-replies.
NOTHING = Q(pk__in=[])


@dataclass(frozen=True)
class Person:
    """Somebody whose mail was all filtered, or who was only ever in Cc, has no contact."""

    workspace: Workspace
    address: str  # Empty for "Unknown sender", who has threads and nothing else.
    contact: Contact | None

    @classmethod
    def of(cls, contact: Contact) -> "Person":
        return cls(contact.workspace, contact.address, contact)

    @classmethod
    def at(cls, workspace: Workspace, address: str) -> "Person":
        address = address.lower()
        return cls(workspace, address, Contact.within(workspace).filter(address=address).first())

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Their address, and not a longer one that contains it."""
        whole = rf"(?<![\w.+-])(?<!\w'){re.escape(self.address)}(?![\w-]|\.\w)"
        return re.compile(whole if self.address else "(?!)", re.I)

    def threads(self) -> QuerySet[Thread]:
        return Thread.within(self.workspace).filter(self._owned())

    def calls(self) -> QuerySet[Call]:
        return Call.within(self.workspace).filter(self._owned())

    def memory(self) -> QuerySet[Memory]:
        return Memory.within(self.workspace).filter(self._owned())

    def restrictions(self) -> QuerySet[Restriction]:
        return Restriction.within(self.workspace).filter(self._named("address"))

    def filtered(self) -> QuerySet[Message]:
        """What they sent, and the copies that we got of our own mail to them."""
        ours = Q(sender__in=Mailbox.within(self.workspace).values("address"), to=[self.address])
        return Message.within(self.workspace).filter(self._named("sender") | ours, thread=None)

    def messages(self) -> QuerySet[Message]:
        in_threads = Message.objects.filter(thread__in=self.threads()).values("pk")
        return Message.objects.filter(pk__in=in_threads.union(self.filtered().values("pk")))

    def bounces(self) -> QuerySet[Message]:
        """Machines' answers to mail that went to them or is theirs. These quote it."""
        machines = Message.within(self.workspace).filter(thread=None, code=BY_A_MACHINE)
        about_them = Q(references__overlap=self.message_ids()) | Q(pk__in=self.named_in_original(machines))
        return machines.filter(about_them)

    def records(self) -> QuerySet[Record]:
        """With those of their orders that somebody else asked about."""
        theirs = Q(message__thread__in=self.threads()) | self._named("address__iexact")
        return Record.within(self.workspace).filter(theirs)

    def rehearsed(self) -> QuerySet[RehearsedMail]:
        return RehearsedMail.within(self.workspace).filter(self._named("sender"))

    def message_ids(self) -> list[str]:
        return list(self.messages().exclude(message_id="").values_list("message_id", flat=True))

    def named_in_original(self, messages: QuerySet[Message]) -> list[UUID]:
        """The ids of those whose original holds the address. It reads every one, so give it few."""
        if not self.address:
            return []
        as_text = Func(F("content"), Value("escape"), function="encode", output_field=TextField())
        raws = RawMail.objects.filter(message__in=messages).alias(as_text=as_text)
        likely = raws.filter(as_text__icontains=self.address).values_list("message", "content")
        return [pk for pk, raw in likely.iterator(20) if self.pattern.search(str(raw, errors="replace"))]

    def _owned(self) -> Q:
        return Q(contact=self.contact.pk) if self.contact else NOTHING

    def _named(self, field: str) -> Q:
        return Q(**{field: self.address}) if self.address else NOTHING
