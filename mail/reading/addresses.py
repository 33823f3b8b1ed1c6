"""Address lists. The standard parser recurses on comments, and drops a whole list for one bad entry."""

import re

from mail.reading.headers import decode_words
from mail.reading.letter import Address

ADDRESS = re.compile(r"(?<![\w.+%=&'#$!~/-])[\w.+%=&'#$!~/-]{1,200}+@[\w-][\w.-]{0,250}(?<![.-])")
_TOKEN = re.compile(
    r"""(?P<word>=\?[^?\s]{0,40}\?[bBqQ]\?[^?]*+\?=)
    |"(?P<quoted>(?:\\.|[^"\\]){0,500}+)"
    |\((?P<comment>(?:\\.|[^()\\]){0,500}+)\)
    |<(?P<angle>[^<>]*+)>
    |(?P<end>[,;])
    |(?P<bare>[^\s"(<,;]++|\S)""",
    re.X,
)
_LONGEST_NAME = 200
_LONGEST_ADDRESS = 254  # RFC 5321.


def read_addresses(value: str) -> tuple[Address, ...]:
    found = _read_list(value)
    if not found and "=?" in value:
        found = _read_list(decode_words(value))  # Some programs encode the address along with the name.
    return tuple(found)


def _read_list(value: str) -> list[Address]:
    found: list[Address] = []
    words: list[str] = []
    address = comment = ""
    bracketed = False
    for token in _TOKEN.finditer(value + " ,"):
        kind = token.lastgroup or ""
        text = token[kind]
        if kind == "end" and address:
            name = decode_words(" ".join(words) or comment).strip("\"' ")
            found.append(Address(address, name[:_LONGEST_NAME]))
            words, address, comment, bracketed = [], "", "", False
        elif kind == "end":
            words[-1:] = [word + text for word in words[-1:] if not word.endswith((",", ";"))] or words[-1:]
        elif kind == "angle" and not bracketed and (inside := _address_in(text)):
            address, bracketed = inside, True
        elif kind == "comment":
            comment = text
        elif kind == "bare" and not address and (inside := _address_in(text)):
            address = inside
        elif kind == "bare" and text.endswith(":") and not address:
            words = []  # The name of a group.
        elif kind != "angle" and not address:
            words.append(re.sub(r"\\(.)", r"\1", text))
    return found


def _address_in(text: str) -> str:
    found = ADDRESS.search(re.sub(r"\([^()]*+\)|\s", "", text))
    return found[0].lower().strip("'") if found and len(found[0]) <= _LONGEST_ADDRESS else ""
