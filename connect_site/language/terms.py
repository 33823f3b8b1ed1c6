"""The words of an English text that carry its meaning."""

import re
from functools import lru_cache

import snowballstemmer

# A figure is apart from its unit, so that "54cm" and "54 cm" are alike; a code such as "E10" stays whole.
_WORD = re.compile(r"\d++(?:[.,]\d++)*+|[^\W\d_][^\W_]*+(?:'[^\W\d_]++)?")
_CONTRACTED = re.compile(r"'(?:s|m|d|re|ve|ll)$")
_STOP_LIST = """
    a about after again all also am an and any anything are aren't as at be because been before being both but
    by can can't cannot could couldn't did didn't do does doesn't doing don't dont each either else for from
    had has hasn't have haven't having he her here hers him his how i if im in into is isn't it its itself ive
    just let may me might mine more most much must my myself no nor not of off on once one ones only onto or
    other our ours out over own please shall she should so some something such than that the their theirs them
    then there these they this those though through to too until up upon us very was wasn't we were what
    whats when where whether which while who whom whose why will with won't would wouldn't yes yet you your
    yours yourself yourselves
"""
STOP_WORDS = frozenset(_STOP_LIST.split())


def terms(text: str) -> list[str]:
    """The stems of the content words, in order."""
    return [stem(word) for word in content_words(text)]


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]


def words(text: str) -> list[str]:
    """Every word and figure, in lower case."""
    return [_CONTRACTED.sub("", word) for word in _WORD.findall(text.lower().replace("’", "'"))]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer keeps its place in the word, so threads cannot share one.
    return snowballstemmer.stemmer("english").stemWord(word)
