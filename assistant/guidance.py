"""How guidance from staff shapes a draft. A chat model also reads it whole."""

import re
from dataclasses import replace

from assistant.writers.quoting import paragraphs, quotes
from assistant.writers.written import NO_ANSWER_YET, Brief, Written
from connect_site.language.sentences import split_sentences
from knowledge.models import Fact
from knowledge.search import search
from mail.models import Mailbox
from memory.directives import Directives
from memory.keeping import tags_in
from memory.tags import split_tag

RELEVANT = -2.0  # The reranker's logit. Low, since a person reads every guided draft.
_MENTION = re.compile(
    r"(?<!not )(?<!n't )(?<!n’t )(?<!never )\b(?:mention|include|add|explain|point (?:out|\w+ to)|"
    r"(?:tell|remind) (?:him|her|them|the customer))\b(?: about| that| of)?(.{3,200})",
    re.I,
)


def tightened(rules: Directives, guidance: str) -> Directives:
    for name, value in map(split_tag, tags_in(guidance)):
        if name == "tone":
            rules = replace(rules, tone=value)
        elif name == "max-words":
            rules = replace(rules, max_words=min(int(value), rules.max_words or int(value)))
        else:
            rules = replace(rules, never_say=(*rules.never_say, value))
    return rules


def facts_to_mention(mailbox: Mailbox, guidance: str) -> tuple[Fact, ...]:
    topics = [found[1] for sentence in split_sentences(guidance)[:5] if (found := _MENTION.search(sentence))]
    hits = (hit for topic in topics for hit in search(mailbox.workspace, topic, mailbox=mailbox, limit=1))
    return tuple(dict.fromkeys(hit.fact for hit in hits if hit.score >= RELEVANT))


def followed(written: Written, brief: Brief) -> Written:
    """The built-in writer's draft, with what the guidance adds and without what it leaves out."""
    if not brief.guidance:
        return written
    extra = [fact for fact in brief.also if fact not in written.facts]
    blocks = [*written.text.split("\n\n"), *paragraphs(quotes(extra, wants_amount=True))]
    if extra and len(brief.grounding.findings) == 1:  # The person has pointed to the answer.
        blocks = [block for block in blocks if block != NO_ANSWER_YET]
    avoid = Directives(never_say=tightened(Directives(), brief.guidance).never_say)

    def without_avoided(block: str) -> str:
        lines = (
            " ".join(s for s in split_sentences(line) if not avoid.broken_by(s)) for line in block.split("\n")
        )
        return "\n".join(filter(None, lines))

    text = "\n\n".join(filter(None, map(without_avoided, blocks)))
    return replace(written, text=text, facts=(*written.facts, *extra))
