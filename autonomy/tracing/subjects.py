"""What a statement is about, and objections to a claim that no longer says so."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import dropwhile

from autonomy.tracing.evidence import Statement
from autonomy.tracing.wording import Wording, content
from connect_site.ai.encoders import Entailment, embed, entail
from connect_site.language.terms import STOP_WORDS, stem, terms, words

RELATED = 0.5  # Cosine of two single words.
EXCLUSIVE = 0.85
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
    """The words for the thing that it is about. Empty if that is us, the customer, or anything at all."""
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


def subject_from_heading(claim: Wording, support: Sequence[Statement]) -> str:
    """Under the heading "Acme Tents", the model takes what is said of pegs to be said of tents."""
    ours, theirs = subject_of(claim.text), subject_of(support[0].said.text)
    if not (ours and theirs) or claim.every_stem & set(map(stem, theirs)):
        return ""
    word = stem(ours[-1])
    only_above = word in terms(support[0].heading) and not any(word in s.said.every_stem for s in support)
    named = f" {ours[-1].capitalize()}" in support[0].heading.partition(">")[0]
    in_a_name = named and ours[-1].endswith("s")  # As a shop is named after what it sells.
    if only_above and (in_a_name or exclusive(ours[-1], theirs[-1])):
        return f"The evidence says this of {' '.join(theirs)}, not of {' '.join(ours)}"
    return ""


def exclusive(ours: str, theirs: str) -> bool:
    """Whether two words name different things. Word vectors put a sibling as near as a synonym."""
    return compared(ours, theirs).contradicts >= EXCLUSIVE and compared(theirs, ours).contradicts >= EXCLUSIVE


@lru_cache(maxsize=20_000)
def compared(first: str, second: str) -> Entailment:
    return entail([(f"This is about the {first}.", f"This is about the {second}.")])[0]


def is_label(claim: Wording) -> bool:
    """Like "Tents", which any sentence about tents would entail."""
    said = list(dropwhile(_ARTICLES.__contains__, words(claim.text)))  # A later one follows a verb.
    return len(said) <= LONGEST_LABEL and not (
        claim.figures or STOP_WORDS & set(said) or _VERB.search(" ".join(said[1:]))
    )
