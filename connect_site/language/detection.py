"""Which language a text is in. English wins in doubt, since statistics fail on short or technical text."""

import re
from functools import cache
from typing import Any

SAMPLE = 2_000  # Characters.
# Log-likelihood by which another language must beat English, for each square root of a character.
CLEAR_LEAD = 1.0
LEAD_WITHOUT_COMMON_WORDS = 4.0

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_NOT_PROSE = re.compile(r"[\d_/\\@=<>{}]|\w\.\w|[a-z][A-Z]")
# Each list leaves out the words that are also common on the other side.
_ENGLISH = re.compile(
    r"the|and|you|your|with|this|that|what|when|where|which|why|how|does|have|has|are|not|can|could|would|"
    r"please|thanks|thank|from|it|my|our|they|there|these|any|about|get|need|hello|be|after|\w+n['’]t|i['’]m"
)
_FOREIGN = re.compile(
    r"der|das|und|ich|ist|nicht|wie|ein|eine|sie|wir|mein|meine|bitte|danke|vielen|guten|wann|wo|für|"
    r"le|les|une|est|je|vous|nous|pour|avec|des|mon|quel|quelle|quels|bonjour|merci|combien|où|"
    r"el|los|las|que|qué|por|para|una|es|mi|hola|gracias|cuánto|cuanto|cómo|como|donde|dónde|tienen|puedo|"
    r"il|che|di|sono|della|vorrei|grazie|buongiorno|quanto|posso|não|uma|meu|olá|obrigado|obrigada|vocês|"
    r"het|een|ik|mijn|niet|hoe|jullie|bedankt|wat|och|jag|är|inte|hur|hej|og|jeg|ikke|hvor|hvad|hva|"
    r"czy|jest|nie|się|jak|ile|dziękuję|bir|için|merhaba|că|și|este|jsem|että|onko|kiitos|saya|yang|apakah"
)


def language_of(text: str) -> str:
    """The ISO 639-1 code of the text's language."""
    prose = " ".join(token for token in text[:SAMPLE].split() if not _NOT_PROSE.search(token[:40]))
    words = _WORD.findall(prose.lower())
    letters = "".join(words)
    if _mostly_beyond_latin("".join(_WORD.findall(text[:SAMPLE]))):
        return _scores(text[:SAMPLE])[0][0]
    english = sum(bool(_ENGLISH.fullmatch(word)) for word in words)
    foreign = sum(bool(_FOREIGN.fullmatch(word)) for word in words)
    # Names carry accents in any language, so only lower-case words count.
    accented = sum(word.islower() and not word.isascii() for word in re.findall(r"[^\W\d_]+", prose))
    if not letters or english >= max(1, foreign + accented):
        return "en"
    if not foreign and not accented and sum(word.islower() for word in prose.split()) < 6:
        return "en"
    scores = _scores(prose)
    best, score = scores[0]
    lead = (score - dict(scores)["en"]) / len(prose) ** 0.5
    return best if lead >= (CLEAR_LEAD if foreign or accented else LEAD_WITHOUT_COMMON_WORDS) else "en"


def _mostly_beyond_latin(letters: str) -> bool:
    beyond = sum("\u0370" <= letter < "\u1e00" or letter >= "\u3000" for letter in letters)
    return beyond > 0.4 * len(letters)


def _scores(text: str) -> list[tuple[str, float]]:
    return [(code, score) for code, score in _identifier().rank(text) if len(code) == 2]


@cache
def _identifier() -> Any:
    # Loading takes most of a second and 100 MB, which a process that sees only English never pays.
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
