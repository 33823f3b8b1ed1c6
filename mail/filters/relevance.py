"""Tells newsletters, pitches and notifications from people, without a model.

Signs of noise add points and signs of a person take them away. The bar is high, since a dropped customer
is far worse than a kept newsletter. Sentence embeddings do not help: they follow the topic,
and customers write about the same topics as the noise does.
"""

import re

from mail.filters import voice
from mail.filters.case import Case
from mail.filters.relays import reads_like_a_form
from mail.filters.rules import Drop
from mail.filters.security import is_dispute
from mail.filters.senders import is_automatic, is_brand, is_no_reply, is_role
from mail.filters.wording import FOOTERS, KINDS, Kind

_BAR = 5
_CAMPAIGN_HEADER = re.compile(
    r"feedback-id|x-(?:campaign|mailchimp|mc-user|sg-eid|mailgun|ses-outgoing|sfmc|csa-complaints|"
    r"pm-message|mandrill)"
)
_DESIGNED_TABLES = 5
_LONG_CHARACTERS = 1000
_QUOTATION = re.compile(r'["“][^"“”]{1,300}["”]')
_IN_FIRST_PERSON = (Kind.PITCH, Kind.NEWSLETTER)


def irrelevant(case: Case) -> Drop | None:
    if _must_reach_a_person(case):
        return None
    words = case.words if voice.is_generated(case) else _QUOTATION.sub("", case.words)
    cues = {kind: len(set(pattern.findall(words))) for kind, pattern in KINDS.items()}
    footers = sum(bool(footer.search(words)) for footer in FOOTERS)
    kind = max(cues, key=cues.__getitem__)
    if _may_be_a_signature(case, cues, footers):
        return None
    wording = _wording_points(cues)
    if kind not in _IN_FIRST_PERSON and not voice.is_from_organisation(case):
        wording /= 2  # A person who uses a shop's phrases is most likely repeating ours.
    points = _sender_points(case) + min(1.5 * footers, 4.5) + wording + _one_way_points(case)
    # Templates say "my account" and pitches ask questions, so there a personal voice counts for less.
    templated = (
        (footers >= 2 and voice.is_from_organisation(case))
        or (footers + sum(cues.values()) >= 2 and voice.is_generated(case))
        or (is_no_reply(case.letter.sender) and len(words) > _LONG_CHARACTERS)
        or (kind in _IN_FIRST_PERSON and footers + cues[kind] >= 3 and not voice.states_a_need(case))
    )
    if points - _voice_points(case) * (0.2 if templated else 1) - _address_points(case) < _BAR:
        return None
    return Drop("irrelevant", (kind if cues[kind] else Kind.NOTIFICATION).value)


def _must_reach_a_person(case: Case) -> bool:
    letter = case.letter
    if case.passed_on or is_dispute(case) or voice.places_an_order(case):
        return True
    if not voice.is_generated(case):
        return case.in_answered_thread or letter.forwarded_from is not None
    if case.in_answered_thread and not is_no_reply(letter.sender):
        return True
    return reads_like_a_form(letter) and not voice.has_bulk_headers(case)


def _may_be_a_signature(case: Case, cues: dict[Kind, int], footers: int) -> bool:
    """Firms that are customers sign with a slogan and a line of small print, in any language."""
    by_hand = not (voice.is_generated(case) or _has_campaign_headers(case))
    phrases = sum(cues.values())
    return by_hand and (phrases + footers <= 1 or phrases == cues[Kind.MARKETING] == footers == 1)


def _has_campaign_headers(case: Case) -> bool:
    return any(_CAMPAIGN_HEADER.match(name) for name in case.letter.headers)


def _sender_points(case: Case) -> float:
    letter, sender = case.letter, case.letter.sender
    address = 5 if is_no_reply(sender) else 2.5 if is_automatic(sender) else 1 if is_role(sender) else 0
    return (
        address
        + 3.5 * voice.has_bulk_headers(case)
        + 2.5 * letter.header("auto-submitted").lower().startswith("auto")
        + is_brand(sender)
        + bool(letter.reply_to and is_no_reply(letter.reply_to))
        + _has_campaign_headers(case)
        + (not letter.references and letter.html.lower().count("<table") >= _DESIGNED_TABLES)
    )


def _wording_points(cues: dict[Kind, int]) -> float:
    """Several phrases of one kind say more than a phrase each of several."""
    most = max(cues.values())
    return min(1.9 * most + 0.6 * (sum(cues.values()) - most), 6.5)


def _one_way_points(case: Case) -> float:
    """A customer wants something. Noise only tells, and mostly about its reader."""
    if voice.wants_something(case) or voice.speaks_for_self(case):
        return 0
    return 1.25 + 0.5 * voice.is_about_the_reader(case)


def _voice_points(case: Case) -> float:
    return (
        5 * voice.states_a_need(case)
        + 2 * voice.reports_trouble(case)
        + 1.5 * voice.asks(case)
        + voice.speaks_for_self(case)
        + 2 * bool(case.letter.references)
    )


def _address_points(case: Case) -> float:
    return 3 * voice.has_private_address(case) + voice.is_discussion_post(case)
