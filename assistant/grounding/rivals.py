"""A Fact that would answer the question if it were about the same thing: tents, when asked about stoves.

Word vectors put a sibling as near as a synonym. The entailment model tells them apart, and knows that a
labrador is a dog.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from assistant.grounding.coverage import likeness
from assistant.grounding.expectations import key_words, names
from autonomy.tracing.subjects import compared, exclusive, subject_of
from connect_site.language.sentences import split_sentences
from connect_site.language.terms import STOP_WORDS, stem, terms, words

SAME = 0.5
SIBLINGS = 0.33  # Cosine of two single words.
MOST_UNMET = 2  # With more words unmet, the question differs in more than its subject.
MOST_PAIRS = 4

_SKIPPED = frozenset(words("a an the your my our any this these be is are do does can could should will may"))
_LINKS = frozenset(words("have has on for of in with"))
_BEFORE_NO_NOUN = frozenset(words("i we you it they he she to how not never"))
_THE_ONLY_ONE = re.compile(r"(?:the|our|each|every) ", re.I)  # "The shop" goes without saying.
_NO_NOUN = re.compile(r"\w{3,}(?:ed|est|ly)|m(?:ax|in)(?:imum)?|two|three|four|five|six|seven|eight|nine|ten")


def other_subject(question: str, story: str, fact: str, passage: str) -> bool:
    """The mail never mentions what the Fact is about, and asks about something that the passage lacks."""
    subject = subject_of(next(iter(split_sentences(fact)), ""))
    if not subject or _THE_ONLY_ONE.match(fact) or stem(subject[-1]) in terms(story):
        return False
    # A maker's name does not count as a mention, since its other products share it.
    if set(map(stem, subject)) & set(terms(story)) - set(terms(" ".join(names(story)))):
        return False
    known = set(terms(passage))
    unmet = [word for word in key_words(question) if word.isalpha() and stem(word) not in known]
    things = [word for word in unmet if word in _nouns(question)]
    if not things or len(unmet) > MOST_UNMET:
        return False
    same = any(compared(word, subject[-1]).entails >= SAME for word in unmet)
    return not same and any(exclusive(thing, subject[-1]) for thing in things)


def other_word(question: str, story: str, fact: str, passage: str) -> bool:
    """Each has its own word in the same place, as in "tennis courts" and "squash courts"."""
    ours, theirs = list(_places(question, terms(passage))), list(_places(fact, terms(story)))
    pairs = dict.fromkeys((a, b) for a, place in ours for b, other in theirs if place == other)
    return any(likeness(a, b) >= SIBLINGS and exclusive(a, b) for a, b in list(pairs)[:MOST_PAIRS])


def _places(text: str, known: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each noun that the other side lacks, with the word before it and with the word after it."""
    own = {word for word in _nouns(text) if stem(word) not in known}
    for part in re.split(r"[,;:.?!()>\n]", text):
        said = ["", *(word for word in words(part) if word not in _SKIPPED), ""]
        for before, word, after in zip(said, said[1:], said[2:], strict=False):
            if word in own and _anchors(before):
                # Of "down sleeping bag", it is the bag that rivals "down jacket".
                yield after if after in own and word.endswith("ing") else word, f"{stem(before)} _"
            if word in own and _anchors(after):
                yield word, f"_ {stem(after)}"


def _anchors(word: str) -> bool:
    return bool(word) and (word in _LINKS or word not in STOP_WORDS)


def _nouns(text: str) -> set[str]:
    """The words that, for all that their form and place show, may name a thing."""
    said = words(text)
    others = {word for before, word in pairwise(said) if before in _BEFORE_NO_NOUN}
    return {word for word in key_words(text) if word.isalpha() and not _NO_NOUN.fullmatch(word)} - others
