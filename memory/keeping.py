"""Turns a person's guidance into directives, and into memory when they ask for that."""

import re

from mail.models import Thread
from memory.models import Memory, Tier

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


def keep(guidance: str, tier: Tier, thread: Thread, *, key: str = "") -> Memory:
    """Remembers guidance for the thread's contact, mailbox or channel, or for everyone."""
    tags = tags_in(guidance)
    tone_only = len(tags) == 1 and tags[0].startswith("tone:")
    key = " ".join(key.lower().split()) or ("tone" if tone_only else " ".join(guidance.lower().split()[:8]))
    row, _ = Memory.objects.get_or_create(
        workspace=thread.workspace,
        tier=tier,
        channel=thread.channel if tier == Tier.CHANNEL else "",
        mailbox=thread.mailbox if tier == Tier.ENDPOINT else None,
        contact=thread.contact if tier == Tier.CONTACT else None,
        key=key[:100],
    )
    replaced = {tag.partition(":")[0] for tag in tags} - {"never-say"}
    kept = [tag for tag in row.tags if tag.partition(":")[0] not in replaced]  # A `block` must not vanish.
    row.text, row.tags = guidance, list(dict.fromkeys([*kept, *tags]))
    row.save()
    return row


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
