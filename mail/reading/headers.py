"""Header values: encoded words (RFC 2047), parameters (RFC 2231) and message ids."""

import binascii
import re
from itertools import groupby
from urllib.parse import unquote_to_bytes

from mail.reading.charsets import decode, decode_base64

_ENCODED_WORD = re.compile(r"=\?([^?\s]{0,40})\?([bq])\?([^?]*+)\?=", re.I)
_PARAMETER = re.compile(
    r"""[;\s](?P<name>[\w-]{1,40})(?:\*(?P<section>\d{1,3}))?(?P<encoded>\*)?\s?=\s?
    (?:"(?P<quoted>(?:\\.|[^"\\])*+)"?|(?P<bare>(?:(?!\s[\w-]{1,40}=)[^;])*+))""",
    re.X,
)
_MESSAGE_ID = re.compile(r"<([^<>]{1,900}+)>")


def decode_words(value: str) -> str:
    """The header as its sender typed it, on one line."""
    pieces: list[tuple[str | None, bytes]] = []
    position = 0
    for word in _ENCODED_WORD.finditer(value):
        between = value[position : word.start()]
        if between.strip():
            pieces.append((None, between.encode()))
        data = word[3].encode()
        data = decode_base64(data) if word[2] in "bB" else binascii.a2b_qp(data, header=True)
        pieces.append((word[1].lower().partition("*")[0], data))
        position = word.end()
    pieces.append((None, value[position:].encode()))
    # Neighbours are decoded together, since some programs split a character between two words.
    runs = groupby(pieces, key=lambda piece: piece[0])
    text = "".join(decode(b"".join(data for _, data in run), charset or "") for charset, run in runs)
    return " ".join(text.split())


def parameters(value: str) -> dict[str, str]:
    """The parameters of a Content-Type or Content-Disposition, by lower-case name."""
    plain: dict[str, str] = {}
    extended: dict[str, dict[int, tuple[str, bool]]] = {}
    for found in _PARAMETER.finditer(value):
        name = found["name"].lower()
        text = re.sub(r'\\(["\\])', r"\1", found["quoted"]) if found["quoted"] else found["bare"] or ""
        if found["section"] or found["encoded"]:
            extended.setdefault(name, {})[int(found["section"] or 0)] = (text, bool(found["encoded"]))
        else:
            plain.setdefault(name, text.strip())
    return plain | {name: _join_sections(sections) for name, sections in extended.items()}


def message_ids(value: str) -> list[str]:
    """Each id with its angle brackets, which some programs leave out."""
    found = _MESSAGE_ID.findall(value) or [word.strip("<>,") for word in value.split() if "@" in word]
    ids = ("".join(text.split()) for text in found)
    return [f"<{text}>" for text in ids if 0 < len(text) <= 900]


def _join_sections(sections: dict[int, tuple[str, bool]]) -> str:
    charset = ""
    pieces: list[bytes] = []
    for _, (text, encoded) in sorted(sections.items()):
        if encoded and not pieces and text.count("'") >= 2:
            charset, _language, text = text.split("'", 2)
        pieces.append(unquote_to_bytes(text) if encoded else text.encode())
    return decode(b"".join(pieces), charset)
