"""How a person changed a draft's manner, in words from which memory reads a directive."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from autonomy.models import Revision
from autonomy.terms import BUILT_IN, Verdict
from autonomy.tracing.wording import Wording, plain
from connect_site.language.detection import language_of
from connect_site.language.sentences import split_sentences
from connect_site.language.terms import words
from knowledge.models import Fact
from memory.directives import Directives
from memory.tags import LANGUAGES

LONG_DRAFT = 50  # Words. Halving a shorter one says nothing about length.
SPARE = 1.5  # A limit leaves room above the one reply that it was learned from.

_GREETINGS = {"formal": "dear", "friendly": "hi|hey|hiya", "": "hello|good (?:morning|afternoon|evening)"}
_HOLDING = re.compile(r"\b(?:colleague|team|answer)\b", re.I)
_MEANINGFUL = re.compile(r"\b(?:not|no|never|only|if|unless|and|or)\b|n't|\d|[.,;!?\"]")


@dataclass(frozen=True)
class Manner:
    key: str
    text: str
    why: str
    mark: str  # Dismissing one dismisses all that have its mark.


def changes_of_manner(
    drafted: Revision, sent: str, standing: Directives, cited: Sequence[Fact], *, edited: bool
) -> list[Manner]:
    """Those that memory does not already ask for, the plainest first.

    Somebody who answered from their own mail program has not `edited` the draft, and so cut nothing.
    """
    language = language_of(sent)
    if language != language_of(drafted.text):
        if language == standing.language or language not in LANGUAGES or len(sent.split()) < 6:
            return []
        name = LANGUAGES[language]
        return [Manner("language", f"Reply in {name}.", f"The reply was in {name}.", f"language:{language}")]
    found = list(_tone(drafted.text, sent, standing))
    if edited and _keeps_the_answer(drafted, sent):
        found += [*_length(drafted.text, sent, standing), *_cuts(drafted, sent, standing, cited)]
    return found


def _tone(draft: str, sent: str, standing: Directives) -> Iterator[Manner]:
    (was, before), (now, after) = _greeting(draft), _greeting(sent)
    if after and before != after != standing.tone:
        why = f"The greeting became “{now}”" + (f" in place of “{was}”." if was else ".")
        yield Manner("tone", f"Be {after}.", why, f"tone:{after}")


def _greeting(text: str) -> tuple[str, str]:
    for tone, pattern in _GREETINGS.items():
        if match := re.match(rf"(?:{pattern})\b", text.lstrip(), re.I):
            return match[0], tone
    return "", ""


def _keeps_the_answer(drafted: Revision, sent: str) -> bool:
    """A reply that says something else is not the same reply in fewer words."""
    supported = drafted.sentences.filter(verdict=Verdict.SUPPORTED).values_list("text", flat=True)
    kept = Wording(sent).terms
    return any(len(terms & kept) * 2 > len(terms) for terms in (Wording(one).terms for one in supported))


def _length(draft: str, sent: str, standing: Directives) -> Iterator[Manner]:
    before, after = len(draft.split()), len(sent.split())
    most = max(40, round(after * SPARE, -1))
    if (
        before >= LONG_DRAFT
        and after * 2 <= before
        and not (standing.max_words and standing.max_words <= most)
    ):
        why = f"The draft was cut from {before} words to {after}."
        yield Manner("length", f"Keep replies under {most:.0f} words.", why, "max-words")


def _cuts(drafted: Revision, sent: str, standing: Directives, cited: Sequence[Fact]) -> Iterator[Manner]:
    known = " ".join(words(" ".join(fact.statement for fact in cited)))
    banned = {phrase.lower() for phrase in standing.never_say}
    for phrase in _removed(drafted, sent):
        spelt = " ".join(words(phrase))
        if spelt in known or spelt in " ".join(words(sent)) or phrase.lower() in banned:
            continue
        why = f"“{phrase}” was taken out of the draft."
        if drafted.draft.writer != BUILT_IN:
            yield Manner("", f"Never say “{phrase}”.", why, f"never-say:{spelt}")
        elif spelt.startswith("thank") and standing.tone != "brief":
            # Its thanks are fixed words, so banning them would hold every draft. This tone leaves them out.
            yield Manner("tone", "Be brief.", why, "tone:brief")


def _removed(drafted: Revision, sent: str) -> Iterator[str]:
    """Courtesies that are gone with nothing in their place, and phrases cut from a sentence that stayed."""
    before, after = split_sentences(drafted.text), split_sentences(sent)
    verdicts = dict(drafted.sentences.values_list("text", "verdict"))
    for change, start, end, new_start, new_end in SequenceMatcher(None, before, after, False).get_opcodes():
        for sentence in before[start:end] if change != "equal" else ():
            verdict, phrases = verdicts.get(sentence), []
            if change == "delete" and verdict == Verdict.COURTESY and not _HOLDING.search(sentence):
                phrases = [max(plain(sentence).split(","), key=len)] if sentence[-1] in ".!" else []
            elif verdict in (Verdict.COURTESY, Verdict.SUPPORTED):
                phrases = [_cut(sentence, other) for other in after[new_start:new_end]]
            for phrase in (one.strip(" ,.!") for one in phrases):
                whole = change == "delete" or not _MEANINGFUL.search(phrase)
                if whole and 10 <= len(phrase) <= 80 and not Wording(phrase).names:
                    yield phrase


def _cut(sentence: str, shorter: str) -> str:
    """The one run of words by which the two differ, if that is all."""
    tokens = plain(sentence).split()
    old, new = ([word.strip(",.!").lower() for word in some] for some in (tokens, plain(shorter).split()))
    changes = [one for one in SequenceMatcher(None, old, new, False).get_opcodes() if one[0] != "equal"]
    if len(changes) != 1 or changes[0][0] != "delete":
        return ""
    return " ".join(tokens[changes[0][1] : changes[0][2]])
