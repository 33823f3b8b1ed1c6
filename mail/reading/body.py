"""Sorts a mail's parts into the text that a mail program would show and the files beside it."""

import re
from dataclasses import dataclass

from mail.reading.charsets import decode
from mail.reading.html import render
from mail.reading.mime import Part

_META_CHARSET = re.compile(rb"<meta[^<>]{0,200}?charset=[\"']?([\w-]{1,40})", re.I)
_HTML_START = re.compile(r"\s*+<(?:!doctype html|html)\b", re.I)
_PLAIN_TYPES = {"text/plain", "text/enriched", "text/markdown"}


@dataclass(frozen=True)
class Body:
    text: str = ""
    html: str = ""
    files: tuple[Part, ...] = ()
    hides_text: bool = False


def read_body(part: Part) -> Body:
    if not part.children:
        return _leaf(part)
    bodies = [read_body(child) for child in part.children]
    files = tuple(file for body in bodies for file in body.files)
    html = "\n".join(body.html for body in bodies if body.html)
    if part.media_type == "multipart/alternative":
        text = _best_alternative(bodies).text
    else:
        text = "\n\n".join(body.text for body in bodies if body.text.strip())
    return Body(text, html, files, any(body.hides_text for body in bodies))


def _best_alternative(bodies: list[Body]) -> Body:
    """Plain text marks quotes best, but it may be a stub, and it shows what the HTML hides."""
    plain = next((body for body in bodies if body.text.strip() and not body.html), None)
    rich = next((body for body in reversed(bodies) if body.html), None)
    if plain and rich:
        is_stub = 3 * len(plain.text.split()) < len(rich.text.split())
        return rich if rich.hides_text or is_stub else plain
    return plain or rich or Body()


def _leaf(part: Part) -> Body:
    # A multipart whose boundary never comes still has text that a person can read.
    plain = part.media_type in _PLAIN_TYPES or part.media_type.startswith("multipart/")
    attached = part.filename or part.header("content-disposition").lower().startswith("attachment")
    if attached or not (plain or part.media_type == "text/html"):
        return Body(files=(part,))
    content, charset = part.content(), part.parameters.get("charset", "")
    if not charset and not plain and (meta := _META_CHARSET.search(content[:4096])):
        charset = meta[1].decode()
    text = decode(content, charset)
    if not plain or _HTML_START.match(text):
        shown, hides_text = render(text)
        return Body(shown, html=text, hides_text=hides_text)
    if part.parameters.get("format", "").lower() == "flowed":
        text = _unflow(text, delete_space=part.parameters.get("delsp", "").lower() == "yes")
    return Body(text)


def _unflow(text: str, *, delete_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next line of the same quote depth."""
    pieces: list[str] = []
    open_depth = None
    for line in text.split("\n"):
        words = line.lstrip(">")
        depth = len(line) - len(words)
        words = words.removeprefix(" ")
        if depth != open_depth or words in {"", "-- "}:
            pieces.append("\n" + (">" * depth + " " if depth else ""))
        flows = words.endswith(" ") and words != "-- "
        pieces.append(words[:-1] if flows and delete_space else words)
        open_depth = depth if flows else None
    return "".join(pieces)[1:]
