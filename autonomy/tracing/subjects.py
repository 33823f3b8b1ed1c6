"""What a statement is about, and objections to a claim that no longer says so."""

import re
from itertools import dropwhile

from autonomy.tracing.wording import Wording, content
from connect_site.ai.encoders import embed
from connect_site.language.terms import STOP_WORDS, stem, terms, words

RELATED = 0.5  # Cosine of two single words.
LONGEST_SUBJECT = 5
LONGEST_LABEL = 3

# There is no parser, so a subject is what stands before one of the verbs that policies are written in.
_VERB = re.compile(
    r"\b(?:is|are|has|have|can|cannot|may|must|should|will|do|does|carry|carries|"
    r"(?:come|take|last|need|cost|weigh|include|arrive|get)s?|(?:open|close|run|ship|hold|goe)s)\b"
)
_NO_SUBJECT = frozenset(
    {"we", "you", "i", "it", "they", "there", "this", "that", "these", "if", "when", "after", "to", "for"}
)
_ARTICLES = ("a", "an", "the", "our", "your")
_ANYTHING = frozenset(terms("items products goods orders purchases everything things parcels customers"))


def subject_of(sentence: str) -> list[str]:
    """The words for the thing that it is about. None if that is us, the customer, or anything at all."""
    verb = _VERB.search(sentence.lower())
    said = words(sentence[: verb.start()]) if verb else []
    if len(said) > LONGEST_SUBJECT or _NO_SUBJECT & set(said) or _ANYTHING & set(map(stem, said)):
        return []
    return [word for word in content(" ".join(said)) if word.isalpha()]


def dropped_subject(claim: Wording, said: Wording, business: str) -> str:
    """The subject that the claim has no word for, as "We give a year's warranty" has none for "tents"."""
    subject = [word for word in subject_of(said.text) if word not in words(business)]
    if not subject or claim.every_stem & set(map(stem, subject)):
        return ""
    new = [word for word in claim.words if stem(word) not in said.every_stem]
    reworded = new and (embed(new) @ embed(subject).T).max() >= RELATED
    return "" if reworded else " ".join(subject)


def is_label(claim: Wording) -> bool:
    """Like "Tents", which any sentence about tents would entail."""
    said = list(dropwhile(_ARTICLES.__contains__, words(claim.text)))  # A later one follows a verb.
    return len(said) <= LONGEST_LABEL and not (
        claim.figures or STOP_WORDS & set(said) or _VERB.search(" ".join(said[1:]))
    )
