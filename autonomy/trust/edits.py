"""Tells a rewording from a correction. In doubt it is a correction."""

import re
from collections.abc import Iterable, Sequence

from autonomy.models import Revision, Sentence, Trial
from autonomy.terms import Verdict
from autonomy.tracing.wording import Wording
from connect_site.language.figures import figures
from connect_site.language.terms import terms

# Words that a rewording may bring or drop. Any other, even a synonym, may be a condition or a new subject.
_FILLER = frozenset(terms("able actually come currently get glad good happy news note offer take welcome"))
# Small words that change what is said, and that the terms leave out.
_NEGATION = re.compile(r"\b(?:no|not|never|none|nor|cannot|without)\b|n['’]t\b", re.I)
_LIMIT = re.compile(r"\b(?:only|unless|except|if|until|before|after|must|all|over|under|more|less)\b", re.I)


def outcome_of(written: Revision, sent: Revision) -> Trial.Outcome:
    if sent.draft.files.exists():  # An automatic reply would have gone without them.
        return Trial.Outcome.CORRECTED
    if written.text.split() == sent.text.split():
        return Trial.Outcome.UNCHANGED
    same_figures = _figures(written) == _figures(sent)
    reworded = same_figures and _say_the_same(_claims(written), _claims(sent))
    return Trial.Outcome.REWORDED if reworded else Trial.Outcome.CORRECTED


def _say_the_same(before: Sequence[Sentence], after: Sequence[Sentence]) -> bool:
    old, new = [one.text for one in before], [one.text for one in after]
    removed = [one for one in before if one.text not in new]
    added = [one for one in after if one.text not in old]
    return (
        [text for text in old if text in new] == [text for text in new if text in old]  # Steps keep order.
        and all(one.verdict == Verdict.SUPPORTED and not one.promise for one in added)
        and _cited(added) <= _cited(before)
        and _cited(removed) <= _cited(after)
        and _small_words(removed) == _small_words(added)
        and _terms(removed) == _terms(added)
    )


def _claims(revision: Revision) -> list[Sentence]:
    return list(revision.sentences.exclude(verdict=Verdict.COURTESY).prefetch_related("citations"))


def _figures(revision: Revision) -> set[object]:
    return {(figure.kind, figure.measure) for figure in figures(revision.text)}


def _cited(sentences: Iterable[Sentence]) -> set[object]:
    return {citation.version_id for one in sentences for citation in one.citations.all()}


def _small_words(sentences: Iterable[Sentence]) -> tuple[int, set[str]]:
    text = " ".join(one.text for one in sentences).lower()
    return len(_NEGATION.findall(text)), set(_LIMIT.findall(text))


def _terms(sentences: Iterable[Sentence]) -> set[str]:
    """Apart from the figures, which may be spelt another way."""
    return {term for one in sentences for term in terms(Wording(one.text).prose)} - _FILLER
