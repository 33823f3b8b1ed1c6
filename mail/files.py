"""Mail that has been saved to disk: .eml files, mbox files, and folders of either."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from mail.reading import MAX_BYTES

SUFFIXES = (".eml", ".mbox", ".mbx", "")
BOM = "\xef\xbb\xbf"
_SEPARATOR = re.compile(
    r"From \S+ +\w{3},? .{0,20}\d:\d\d"
)  # With a time: not every writer escapes a plain "From".
_ESCAPED = re.compile(r">+From ")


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
    # As Latin-1, every byte survives, and a line may end in CR, LF or both.
    with path.open(encoding="latin-1", newline="") as file:
        first = file.readline(MAX_BYTES)
        if not first.removeprefix(BOM).startswith("From ") or path.suffix.lower() == ".eml":
            yield (first + file.read(MAX_BYTES + 1)).encode("latin-1")
            return
        mail = bytearray()
        while line := file.readline(MAX_BYTES):
            if _SEPARATOR.match(line):
                yield bytes(mail)
                mail.clear()
            elif len(mail) <= MAX_BYTES:
                mail += (line[1:] if _ESCAPED.match(line) else line).encode("latin-1")
        yield bytes(mail)


def _may_hold_mail(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES or path.parent.name in (
        "cur",
        "new",
    )  # The last two are Maildir's.
