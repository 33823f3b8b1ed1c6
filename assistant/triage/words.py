"""Tells the words that carry a subject from those that any mail might have."""

import re

WORD = re.compile(r"[^\W_]+(?:['.\-/][^\W_]+)*")

_COMMON = """
a about above actually after afternoon again ago all almost already also although always am an and another
any anybody anyone anything anyway anywhere are aren around as at away back be because been before being
below best between bit both but by can cannot cant could couldn couple currently day dear definitely did
didn didnt do does doesn doesnt doing don done dont down during each either else enough etc even evening
ever every everything exactly few fine first following for from fw fwd get gets getting give go goes going
gone good got great had has hasn have haven havent having he hello her here hers hey hi him his hope hoping
how however i id if ill im in instead into is isn isnt it its itself ive just keep kind kindly know last let
like likely little ll look looking lot lovely make many may maybe me might mine moment more morning most
much must my myself need needed needs never next no nor normally not nothing now of off often oh ok okay on
once one ones only or other others our ours out over own perhaps please pls possible possibly pretty
probably put quick quickly quite rather re really recently right roughly said same say see seem seems shall
she should since so some somebody someone something soon sorry sort still such sure take takes tell than
thank thanks that thats the their theirs them then there these they thing things think thinking this those
though thought three through time to today told too try trying two u under until up upon us use usually ve
very via want wanted wants was wasn way we week well went were what whats when where whether which while who
whose why will with within without won wonder wondering wont would wouldn yes yesterday yet you your yours
yourselves advice advise appreciate appreciated assist assistance enquiry fix help hint hints idea ideas
info information inquiry insight issue issues problem problems queries query question questions resolve
solution solve subject suggest suggestion suggestions thoughts urgent workaround
"""
_COMMON_WORDS = frozenset(_COMMON.split())


def is_common(word: str) -> bool:
    return word.lower().partition("'")[0] in _COMMON_WORDS


def terms(text: str) -> set[str]:
    """The words that say what a text is about, cut so that most forms of one word are equal."""
    return {word.lower().removesuffix("s")[:6] for word in WORD.findall(text) if not is_common(word)}
