"""Turns a person's guidance into directives, and into memory when they ask for that."""

import re
from typing import Any

from django.db import transaction

from connect_site.workspaces.models import Workspace
from mail.models import Contact, Mailbox, Thread
from memory.models import Memory, Tier
from memory.tags import LANGUAGES

Scope = Contact | Mailbox | str  # Or a channel, or "" for everyone.

_TONES = {
    "friendly": r"friendl\w+|warm\w*|casual|informal|less formal",
    "formal": r"formal\w*|businesslike",
    "brief": r"brief\w*|short\w*|concise|terse",
}
_MOST_WORDS = re.compile(r"\b(?:under|at most|max\w*|no more than|within) ([1-9]\d{0,3}) words", re.I)
_AVOID = re.compile(
    r"\b(?:(?:never|do not|don['’]t) (?:say|mention|use)|leave out) (?:the (?:word|phrase) |the |our )?"
    r"[\"“'‘]?([^.,;!\n\"”]{2,80})",
    re.I,
)
_LANGUAGE = re.compile(r"(?:^|[.!] )(?:always |please )?(?:reply|answer|write) in ([a-z ]+)(?:[.!]|$)", re.I)


def keep(guidance: str, tier: Tier, thread: Thread, *, key: str = "") -> Memory:
    """Remembers guidance for the thread's contact, mailbox or channel, or for everyone."""
    scopes: tuple[Scope, ...] = ("", thread.channel, thread.mailbox, thread.contact)
    return keep_for(thread.workspace, guidance, scopes[tier], key=key)


@transaction.atomic
def keep_for(workspace: Workspace, text: str, scope: Scope, *, key: str = "") -> Memory:
    Memory.objects.get_or_create(**_identity(workspace, text, scope, key))  # Two may keep one key at once.
    row = as_kept(workspace, text, scope, key=key)
    row.save()
    return row


def as_kept(workspace: Workspace, text: str, scope: Scope, *, key: str = "") -> Memory:
    """The row as keeping this text would leave it. Nothing is saved."""
    identity, tags = _identity(workspace, text, scope, key), tags_kept(text)
    row = Memory.objects.filter(**identity).first() or Memory(**identity)
    replaced = {tag.partition(":")[0] for tag in tags} - {"never-say"}
    kept = [tag for tag in row.tags if tag.partition(":")[0] not in replaced]  # A `block` must not vanish.
    row.text, row.tags = text, list(dict.fromkeys([*kept, *tags]))
    return row


def tags_kept(text: str) -> list[str]:
    """Those of guidance, and the language of a sentence that says only "Reply in German"."""
    named = [name.lower() for name in _LANGUAGE.findall(text)]
    return (
        tags_in(text) + [f"language:{code}" for code, name in LANGUAGES.items() if name.lower() in named][:1]
    )


def tags_in(guidance: str) -> list[str]:
    """The directives that plain words such as "be formal, and do not mention the sale" amount to."""
    tags = [f"never-say:{phrase.strip().rstrip(chr(39) + '’')}" for phrase in _AVOID.findall(guidance)]
    rest = _AVOID.sub("", guidance)
    tones = [tone for tone, words in _TONES.items() if re.search(rf"(?<!not )\b(?:{words})\b", rest, re.I)]
    return (
        tags
        + [f"tone:{tone}" for tone in tones[:1]]
        + [f"max-words:{n}" for n in _MOST_WORDS.findall(rest)[:1]]
    )


def _identity(workspace: Workspace, text: str, scope: Scope, key: str) -> dict[str, Any]:
    tags = tags_in(text)
    tone_only = len(tags) == 1 and tags[0].startswith("tone:")
    key = " ".join(key.lower().split()) or ("tone" if tone_only else " ".join(text.lower().split()[:8]))
    tiers: dict[type, Tier] = {Contact: Tier.CONTACT, Mailbox: Tier.MAILBOX}
    tier = tiers.get(type(scope), Tier.CHANNEL if scope else Tier.WORKSPACE)
    return {
        "workspace": workspace,
        "tier": tier,
        "channel": scope if tier == Tier.CHANNEL else "",
        "mailbox": scope if tier == Tier.MAILBOX else None,
        "contact": scope if tier == Tier.CONTACT else None,
        "key": key[:100],
    }
