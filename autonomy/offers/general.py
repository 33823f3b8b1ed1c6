"""Keeps of a sentence what would be true for any customer. In doubt it keeps nothing."""

import re

from autonomy.offers.details import KIN, REFERENCE, TITLE, Parties, has_details
from autonomy.offers.one_case import is_one_case
from autonomy.promises import is_promise
from autonomy.tracing.courtesy import claim_in
from autonomy.tracing.wording import LIST_MARKER, content, plain
from connect_site.language.terms import words
from knowledge.derivation.cues import leans

LONGEST_SENTENCE = 500
LONGEST_QUESTION = 200

_SMALL_TALK = re.compile(
    r"(?:thank|many thanks|(?:so |very )?sorry|apolog|congrat|enjoy|hope|good luck|get well|have (?:a|fun)|"
    r"what an? |"
    r"glad|great\b|lovely|nice|happy |welcome|looking forward|see you|speak soon|no (?:problem|worries)|"
    r"(?:that|this|it) (?:sounds|must|looks)|hello|hi\b|dear\b|all (?:done|sorted|set)|done\b|sorted|"
    r"sent from)|"
    r".*\b(?:we(?: are|'re) (?:\w+ )?(?:sorry|glad|delighted|thrilled)|we (?:hope|apologi|appreciate|"
    r"understand|look forward)|let (?:me|us) know|bear with|don't worry)",
    re.I,
)
_ASIDE = re.compile(
    r"(?:(?:by the way|btw|fyi|actually|just so you know|for (?:future )?reference|for next time|p\.?s\.?)"
    r"[,:]? |(?:i can confirm|just to (?:confirm|let you know)|the good news is)(?: that|,)? )",
    re.I,
)
_ADVICE = re.compile(r"\bI(?:'d| would)? (recommend|suggest)\b")
_SECOND_STATEMENT = re.compile(r"; |,? but |,? because ")
_ABOUT_THEIRS = re.compile(
    r"\b(?:where(?: is|'s| are)|when (?:will|is|does)|has|have|did|was|is|why \w+) (?:my|our)\b|"
    r"\b(?:did|have) you\b(?! got| an?y?\b)|"
    r"\b(?:today|tonight|tomorrow|yesterday|he|she|him|her)\b",
    re.I,
)
_ASKS = re.compile(
    r"(?:^|[,:;] (?:and |so |but )?|\b(?:also|and|so|but) )((?:how|what|why|where|which|who|when|can|could|"
    r"do|does|is|are|will|would|should|may)\b.*)",
    re.I,
)


def statement(sentence: str, parties: Parties) -> str:
    """The sentence without courtesy and without the customer, or "" if nothing general is left."""
    if len(sentence) > LONGEST_SENTENCE:
        return ""
    marker, text = LIST_MARKER.match(sentence), _unaddressed(plain(sentence), parties)
    answer = re.match(r"(?:Yes|No), ", text)
    text = text[aside.end() :] if (aside := _ASIDE.match(text)) else text
    text = _ADVICE.sub(r"we \1", claim_in(text, [parties.name], parties.wrote))
    if not _is_general(text, parties):
        parts = _SECOND_STATEMENT.split(text, maxsplit=1)
        text, answer = parts[1] if len(parts) > 1 else "", None
        if (
            len(text.split()) < 4
            or leans(text)
            or re.search(r"\byour?\b", text)
            or not _is_general(text, parties)
        ):
            return ""
    if marker:
        return marker[0].lstrip() + text
    if answer and text not in ("Yes", "No"):
        text = answer[0] + _as_written(text, sentence)
    return _capitalised(text) + ("" if text.endswith((".", "!", ":", '"', ")")) else ".")


def question(asked: str, parties: Parties) -> str:
    """A customer's question as anybody might put it, or "" if it cannot be."""
    text = _unaddressed(plain(asked[:LONGEST_SENTENCE]), parties)
    text = re.sub(rf" ?\((?:{REFERENCE})\)| (?:for|on|with|from) (?:my )?(?:{REFERENCE})", "", text)
    text = re.sub(rf"(\b{KIN}),? [A-Z]\w+,?", r"\1", text)
    if found := _ASKS.search(text):
        text = found[1]
    if len(text) > LONGEST_QUESTION or _ABOUT_THEIRS.search(text) or has_details(text, parties):
        return ""
    if re.search(r"\b(?:it|this|that|them)\b", text) and len(content(text)) < 2:
        return ""  # "How do I fix it?" needs the rest of their mail.
    return _capitalised(text)


def is_courtesy(sentence: str, parties: Parties) -> bool:
    text = claim_in(_unaddressed(plain(sentence[:LONGEST_SENTENCE]), parties), [parties.name], parties.wrote)
    return not text or bool(re.match(r"(?:many )?thank|hello|hi\b|dear\b", text, re.I))


def _is_general(text: str, parties: Parties) -> bool:
    return bool(words(text)) and not (
        text.endswith("?")
        or _SMALL_TALK.match(text)
        or is_one_case(text)
        or is_promise(text)
        or has_details(text, parties)
    )


def _unaddressed(text: str, parties: Parties) -> str:
    """Without the name in "Ana, we do" and in "We do, Mrs Ruiz."."""
    if not parties.names:
        return text
    name = "|".join(map(re.escape, sorted(parties.names)))
    called = rf"(?:{TITLE} )?(?=[A-ZÀ-Þ])(?i:(?:{name})(?: (?:{name}))*)"
    text = re.sub(rf"^(?:(?:Hi|Hello|Dear) )?{called}(?:,| [-–]) |, {called}(?=[.!?]?$)", "", text)
    return re.sub(rf"^(Yes|No|Sorry|Unfortunately),? {called},", r"\1,", text)


def _as_written(text: str, sentence: str) -> str:
    """With the first letter that it had in the middle of the sentence."""
    return text if text.split()[0] in plain(sentence) else text[0].lower() + text[1:]


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
