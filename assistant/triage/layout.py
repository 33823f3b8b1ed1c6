"""Takes a mail apart into the sentences that say something and the lines that close it."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from assistant.triage.patterns import any_of
from connect_site.language.sentences import split_sentences

MAX_CHARACTERS = 20_000
MAX_SIGNATURE_WORDS = 12
WRAPPED_LINE = 55  # Mail programs wrap at 60 to 78 columns.

_INVISIBLE = re.compile("[\x00\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]")
_QUOTES = str.maketrans("’‘“”`", "''\"\"'")
_APPROVING_EMOJI = re.compile("[👍🙏👌😊🙂❤\ufe0f\U0001f3fb-\U0001f3ff ]{1,12}")
_BULLET = re.compile(r"(?:[-*•]|\(?(?:q?\d{1,2}|[a-f])[.):]) ", re.I)
_HELLO = (
    r"(?:hi|hiya|hello|hey|dear|greetings|howdy|(?:good )?(?:morning|afternoon|evening)(?=[,!.]|$| all)|"
    r"good (?:day|morning|afternoon|evening)|to whom it may concern)"
)
GREETING = re.compile(
    rf"(?i:{_HELLO})\b(?i: (?:there|all|team|again|folks|guys|everyone|support|"
    r"sirs?(?: or madam|/madam)?)\b)*"
    r"(?:(?: (?!I\b)[A-Z&][\w.'&-]*){1,4}(?: team| support)?(?=[,!:]|$))?[\s,!.:;–—-]*"
)
_FAREWELL = (
    r"(?:(?:with )?(?:kind(?:est)?|best|warm(?:est)?|many) )?(?:regards|wishes|thanks|thank you|thx|rgds)"
    r"(?: (?:again|so much|very much|a lot|in advance|and regards|& regards))?|"
    r"(?:yours )?(?:sincerely|faithfully|truly)|yours|cheers|all the best|best|warmly|respectfully|ta|br|tia"
)
SIGN_OFF = re.compile(rf"(?<!\w)(?i:{_FAREWELL})\b[,.! -]*(?P<name>(?:[^\W\d_][\w'.-]* ?){{0,3}})$")
_FOOTER = any_of(
    r"^sent (?:from|with|via|using) (?:my )?\w+(?: \w+){0,3}\W*$|^get outlook for",
    r"^sent from my \w+[,.]? ~ (?:typos|brevity)",
    r"intended (?:solely |only )?(?:recipients?|for the (?:use|addressee|named|individual|person))",
    r"(?:this|the) (?:e-?mail|message|communication) ~ (?:is|are|may be|contains?) ~ (?:confidential|"
    r"privileged)",
    r"received this (?:e-?mail |message |communication )?(?:in error|by mistake)",
    r"(?:notify|inform|contact) the sender",
    r"registered (?:in england|in scotland|office)|consider the environment before",
    r"unauthori[sz]ed (?:use|review|disclosure|copying) ~ prohibited|accepts? no liability",
)
_LINKS = ("of", "and", "for", "at", "the", "de", "van")
_POSTSCRIPT = any_of(r"p\.?p?\.?s|also|oh|btw|one more")
_OUTPUT = re.compile(
    r"\b[A-Z]{3,10}\d{3,6}[A-Z]?:|[a-z](?:Exception|Error):|\b(?:ERROR|WARN|FATAL)\b|\d:\d\d:\d\d"
)
_NAMES_OUTPUT = any_of(r"errors?|logs?|exceptions?|output|warnings?|trace")
_INTRODUCES_QUESTIONS = any_of(
    r"questions|queries|to know|tell (?:me|us)|let (?:me|us) know|confirm|clarify|wondering"
)
_FIRST_PERSON = any_of(r"i|i'm|i've|me|my|we|our|us")


@dataclass(frozen=True)
class Layout:
    sentences: list[str]  # Without the greeting, sign-off, signature, footers and quoted lines.
    closing: list[str]  # The sign-off and signature.
    everything: list[str]  # Every sentence that was read.
    asides: frozenset[str]  # The sentences that are pasted program output, or stand below the signature.
    cut: bool


def lay_out(text: str) -> Layout:
    too_long = len(text.strip()) > MAX_CHARACTERS
    # Normalising can make one character many, so the length is judged after it too.
    text = unicodedata.normalize("NFKC", text.strip()[:MAX_CHARACTERS])
    if _APPROVING_EMOJI.fullmatch(text):
        text = "Thanks"
    lines = _unwrapped([tidy(line) for line in text[:MAX_CHARACTERS].splitlines()])
    own = [line for line in lines if not line.startswith(">") and any(map(str.isalnum, line))]
    if own and (greeting := GREETING.match(own[0])):
        own[0] = own[0][greeting.end() :]
    own = list(_listed_questions_marked(own))
    said = [[s for s in _sentences(line) if not _FOOTER.search(s) or s.endswith("?")] for line in own]
    body, closing, below = _without_closing([line for line in said if line])
    everything = [sentence for line in lines for sentence in _sentences(line)]
    return Layout(
        body,
        closing,
        everything,
        frozenset([*below, *_pasted(said)]),
        cut=too_long or len(text) > MAX_CHARACTERS,
    )


def tidy(line: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", _INVISIBLE.sub("", line)).translate(_QUOTES).split())


def _listed_questions_marked(lines: list[str]) -> Iterator[str]:
    """Each item under "Could you tell me:" is a question, whatever its grammar."""
    in_list = False
    for line in lines:
        if in_list and _BULLET.match(line):
            yield line if "?" in line or ". " in line[4:] else line.rstrip(".,;") + "?"
        else:
            in_list = line.endswith(":") and bool(_INTRODUCES_QUESTIONS.search(line[-80:]))
            yield line


def _pasted(lines: list[list[str]]) -> Iterator[str]:
    introduced = False
    for sentences in filter(None, lines):
        for sentence in sentences:
            introduced = introduced or _is_output(sentence)
            if not _is_prose(sentence) or (introduced and not _FIRST_PERSON.search(sentence)):
                yield sentence
        introduced = sentences[-1].endswith((":", "...")) and bool(_NAMES_OUTPUT.search(sentences[-1]))


def _is_output(sentence: str) -> bool:
    """As opposed to a sentence that leads up to an error, like "It starts and then exits with ..."."""
    found = _OUTPUT.search(sentence)
    return bool(found and not re.match(r"[A-Z]?[a-z]+(?: [a-z]+){4}", sentence[: found.start()]))


def _is_prose(sentence: str) -> bool:
    """False for a line of a log, a stack trace or a table."""
    words = sentence.split()
    plain = sum(word.strip(".,!?:;()\"'").replace("'", "").replace("-", "").isalpha() for word in words)
    return plain > 0 and plain >= 0.55 * len(words)


def _sentences(line: str) -> list[str]:
    bullet = _BULLET.match(line)
    line = re.sub(r"(?<=[a-z)])\?(?=[A-Za-z]+ )", "? ", line[bullet.end() :] if bullet else line)
    return [sentence for sentence in split_sentences(line) if any(map(str.isalpha, sentence))]


def _unwrapped(lines: list[str]) -> list[str]:
    joined: list[str] = []
    for before, line in zip(["", *lines], lines, strict=False):
        runs_on = len(before) >= WRAPPED_LINE or (len(before) >= 30 and line[:1].islower())
        stands_alone = _BULLET.match(line) or SIGN_OFF.match(line) or line.startswith(">")
        if line and runs_on and len(before) <= 100 and before[-1] not in ".?!:" and not stands_alone:
            joined[-1] += " " + line
        else:
            joined.append(line)
    return joined


def _without_closing(lines: list[list[str]]) -> tuple[list[str], list[str], list[str]]:
    body: list[str] = []
    closing: list[str] = []
    below: list[str] = []
    for number, sentences in enumerate(lines):
        line = " ".join(sentences)
        near_the_end = body and len(lines) - number <= 4
        named = _is_name(line) or (line.isalpha() and number == len(lines) - 1)
        signs = near_the_end and named and all(_is_signature(" ".join(s)) for s in lines[number:])
        if signs or ((body or len(lines) <= 2) and _signs_off(line)) or (closing and _is_signature(line)):
            closing.append(line)
        else:
            body += sentences
            if len(closing) > 2 and not _POSTSCRIPT.match(line):
                below += sentences
    while len(body) > 1 and _signs_off(body[-1]):
        closing.insert(0, body.pop())
    return body, closing, below


def _signs_off(line: str) -> bool:
    found = SIGN_OFF.match(line)
    return bool(found and (" " not in found["name"].strip() or _is_name(found["name"])))


def _is_name(line: str) -> bool:
    words = line.lstrip("-–—~ ").split()
    titled = all(word[0].isupper() or not word[0].isalpha() or word in _LINKS for word in words)
    short = 0 < len(words) <= (MAX_SIGNATURE_WORDS if titled else 4)
    return short and words[0][0].isupper() and _is_signature(line) and line[-1] not in ".!"


_SPEECH = any_of(r"i|i'm|me|my|we|you|your|is|are|was|please|p\.?s|not|it|this|how|what|can")


def _is_signature(line: str) -> bool:
    return "?" not in line and len(line.split()) <= MAX_SIGNATURE_WORDS and not _SPEECH.search(line)
