"""Mail that has been saved to disk: .eml files, mbox files, and folders of either."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from connect_site.errors import Refused
from mail.reading import MAX_BYTES, read_letter

SUFFIXES = (".eml", ".mbox", ".mbx", "")
BLOCK = 64 * 1024
LONGEST_SEPARATOR = 1000
# A line may end in CR, LF or both. Each pattern starts with plain bytes, which makes its search fast.
# A separator has a time, since not every writer escapes a plain "From", or is bare and followed by a header.
_SEPARATOR = re.compile(
    rb"From (?<=[\r\n]From )"
    rb"(?:\S{1,320}(?: at \S{1,255})? {1,20}\w{3},? [^\r\n]{0,20}\d:\d\d|-? ?(?:\r\n?|\n)[\w-]{1,60}: )"
)
_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,100}From [^\r\n]{0,800}(?:\r\n?|\n)?")
_ESCAPE = re.compile(rb">(?<![^\r\n]>)(?=>*From )")
_OTHER_KINDS = {
    (b"PK\x03\x04", b"\x1f\x8b"): "is a zip or another archive. Unpack it, and choose the mbox inside.",
    (b"!BDN", b"\xd0\xcf\x11\xe0"): "is an Outlook or Office file. Export the mail as mbox or .eml first.",
    (b"\xff\xfe" + "From ".encode("utf-16-le"), b"\xfe\xff" + "From ".encode("utf-16-be")): (
        "has been saved again as UTF-16. Choose the mbox as your mail program wrote it."
    ),
}


class Stretch(NamedTuple):
    raw: bytes
    length: int  # In the file.
    ended: bool  # If not, the mail is too large, and the next stretch is more of it.


def mail_files(paths: Iterable[Path]) -> list[Path]:
    """The files named, and those under the folders named that may hold mail, in natural order."""
    found: list[Path] = []
    for path in paths:
        if path.is_dir():
            inside = [file for file in visible_files(path) if _may_hold_mail(file)]
            found += sorted(inside, key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(12), str(file)))
        else:
            found.append(path)
    return found


def visible_files(folder: Path) -> list[Path]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return sorted(
        path for path in files if not any(p.startswith(".") for p in path.relative_to(folder).parts)
    )


def mails_in(path: Path) -> Iterator[bytes]:
    """Of a mail that is too large, only enough is read for the reader to say so."""
    with path.open("rb") as file:
        mbox, position, mid_mail = is_mbox(path.name, file.read(BLOCK)), 0, False
        file.seek(0)
        if not mbox:
            yield file.read(MAX_BYTES + 1)
            return
        while (stretch := next_in_mbox(file.read)).length:
            if not mid_mail:
                yield stretch.raw
            position, mid_mail = file.seek(position + stretch.length), not stretch.ended


def is_mbox(name: str, head: bytes) -> bool:
    return bool(_OPENING.match(head)) and not name.lower().endswith(".eml")


def check(name: str, head: bytes) -> None:
    """Refuses a file whose first block shows that it holds no mail."""
    if not head.removeprefix(codecs.BOM_UTF8).strip():
        raise Refused(f"{name} is empty.")
    for starts, what in _OTHER_KINDS.items():
        if head.startswith(starts):
            raise Refused(f"{name} {what}")
    opening = _OPENING.match(head)
    if not (opening or name.lower().endswith(".eml")) and _SEPARATOR.search(head):
        raise Refused(f"{name} does not start with a “From ” line, as an mbox does. Export it again.")
    headers = read_letter(head[opening.end() if opening else 0 :]).headers
    # An mbox may start with a damaged mail. A sheet or a note may have a line that starts with "Date:".
    if not (headers.keys() & {"from", "received", "return-path"} or _SEPARATOR.match(b"\n" + head, 1)):
        raise Refused(f"{name} holds no mail. Choose an mbox file or .eml files.")


def next_in_mbox(read: Callable[[int], bytes]) -> Stretch:
    """Reads on to the next separator, and a little past it. It holds no more than the largest mail."""
    seen = bytearray(read(BLOCK))
    opening = _OPENING.match(seen)
    start = searched = opening.end() if opening else 0
    while not (separator := _SEPARATOR.search(seen, searched)):
        searched = max(start, len(seen) - LONGEST_SEPARATOR)  # One may lie across two blocks.
        if searched - start > MAX_BYTES:
            return Stretch(bytes(memoryview(seen)[start:searched]), searched, ended=False)
        if not (block := read(BLOCK)):
            break
        seen += block
    end = separator.start() if separator else len(seen)
    return Stretch(_ESCAPE.sub(b"", bytes(memoryview(seen)[start:end])), end, ended=True)


def _may_hold_mail(path: Path) -> bool:
    in_a_maildir = path.parent.name in ("cur", "new")
    return in_a_maildir or path.suffix.lower() in SUFFIXES
