"""A new workspace's five steps to its first automatic reply, each ticked by what is really there."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.urls import reverse

from assistant.models import Checklist
from autonomy.models import Decision, Draft, Policy
from connect_site.workspaces.models import Workspace
from knowledge.models import Fact
from mail.models import Mailbox


@dataclass(frozen=True)
class Step:
    title: str
    about: str
    url: str
    done: bool
    fault: str = ""


def is_open(workspace: Workspace) -> bool:
    """Once finished it stays closed, so turning auto-send off for a day does not bring it back."""
    if workspace.kind != Workspace.Kind.REAL or Checklist.of(workspace).closed:
        return False
    finished = all(step.done for step in steps(workspace))
    if finished:
        close(workspace)
    return not finished


def close(workspace: Workspace) -> None:
    Checklist.objects.update_or_create(workspace=workspace, defaults={"closed": True})


def note_tried(workspace: Workspace) -> None:
    Checklist.objects.update_or_create(workspace=workspace, defaults={"tried": True})


def steps(workspace: Workspace) -> Iterator[Step]:
    return (step(workspace) for step in (_knowledge, _mailbox, _try, _review, _auto_send))


def has_knowledge(workspace: Workspace) -> bool:
    return Fact.within(workspace).filter(retired=False, source__internal=False).exists()


def _knowledge(workspace: Workspace) -> Step:
    return Step(
        "Add knowledge",
        "Type or import what customers ask about, such as delivery and returns. Replies say nothing else.",
        reverse("admin:knowledge_source_add"),
        has_knowledge(workspace),
    )


def _mailbox(workspace: Workspace) -> Step:
    title, mailboxes = "Connect a mailbox", list(Mailbox.within(workspace).order_by("created_at"))
    working = any(one.connected and one.synced_at and not one.last_error for one in mailboxes)
    if working or not mailboxes:
        about = "Connect reads the mail that arrives from then on. It never marks, moves or deletes any."
        return Step(title, about, reverse("admin:mail_mailbox_add"), working)
    mailbox = mailboxes[-1]
    url = reverse("admin:mail_mailbox_change", args=[mailbox.pk])
    if not mailbox.connected:
        return Step(title, f"{mailbox} is not connected.", url, False)
    if mailbox.last_error:
        return Step(title, f"{mailbox} cannot be read yet.", url, False, mailbox.last_error)
    return Step(title, f"Connect is signing in to {mailbox}…", url, False)


def _try(workspace: Workspace) -> Step:
    return Step(
        "Try a question",
        "See the reply that Connect would write, and where each sentence comes from. Nothing is sent.",
        reverse("try"),
        Checklist.of(workspace).tried,
    )


def _review(workspace: Workspace) -> Step:
    reviews = [Decision.Outcome.RELEASED, Decision.Outcome.DISCARDED]
    done = (
        Decision.within(workspace).filter(outcome__in=reviews).exclude(by=None).exclude(draft=None).exists()
    )
    about = "Until auto-send is on, every draft waits in the inbox. Send or discard one."
    if not done and not Draft.within(workspace).filter(status=Draft.Status.HELD).exists():
        about += " None is waiting yet: mail a question to your mailbox from another address."
    return Step("Review drafts", about, reverse("inbox"), done)


def _auto_send(workspace: Workspace) -> Step:
    return Step(
        "Turn on auto-send",
        "A draft then leaves by itself when every gate passes. All others still wait for a person.",
        reverse("admin:autonomy_policy_changelist"),
        Policy.of(workspace).auto_send_email,
    )
