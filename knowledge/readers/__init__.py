"""Files in, outlines out. A new format is one function from bytes to an outline, and a row in `_READERS`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath

from connect_site.errors import Refused
from knowledge import outline
from knowledge.readers.decoding import decode
from knowledge.readers.delimited import read_delimited
from knowledge.readers.html import read_html
from knowledge.readers.markdown import read_markdown
from knowledge.readers.plain import read_plain

LARGEST_FILE = 50 * 1024 * 1024


@dataclass(frozen=True)
class Document:
    title: str
    text: str  # An outline.


def _decoded(reader: Callable[[str], str]) -> Callable[[bytes], str]:
    return lambda content: reader(decode(content))


_READERS = {
    ".md": _decoded(read_markdown),
    ".markdown": _decoded(read_markdown),
    ".txt": _decoded(read_plain),
    ".html": _decoded(read_html),
    ".htm": _decoded(read_html),
    ".csv": _decoded(read_delimited),
    ".tsv": _decoded(read_delimited),
}
SUFFIXES = tuple(_READERS)


def read_file(name: str, content: bytes) -> Document:
    path = PurePath(name.strip())
    try:
        text = _read(path.suffix.lower(), content)
    except Refused as cause:
        raise Refused(f"{name} cannot be read: {cause}") from None
    first = outline.parse_line(text.partition("\n")[0])
    if first.kind is outline.Kind.HEADING and first.depth == 1:
        return Document(first.text, text)
    words = outline.one_line(path.stem.replace("-", " ").replace("_", " "))
    return Document(words[:1].upper() + words[1:] or name, text)


def text_of(name: str, content: bytes) -> str:
    return read_file(name, content).text


def _read(suffix: str, content: bytes) -> str:
    if suffix not in _READERS:
        what = f"Connect does not read {suffix} files" if suffix else "its name has no extension"
        raise Refused(f"{what}. Save it as one of {', '.join(SUFFIXES)}.")
    if len(content) > LARGEST_FILE:
        raise Refused(f"it is over {LARGEST_FILE // 1024**2} MB. Split it into smaller files.")
    if not (text := _READERS[suffix](content)):
        raise Refused("it is empty.")
    return text
