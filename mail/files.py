"""Mail that has been saved to disk: .eml files, mbox files, and folders of either."""

import mailbox
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from mail.reading import MAX_BYTES

SUFFIXES = (".eml", ".mbox", ".mbx", "")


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
    with path.open("rb") as file:
        start = file.read(5)
        if start != b"From " or path.suffix.lower() == ".eml":
            yield start + file.read(MAX_BYTES)  # Enough for the reader to see that it is too large.
            return
    with closing(mailbox.mbox(path, create=False)) as box:
        for key in box.iterkeys():
            yield re.sub(rb"(?m)^>(>*From )", rb"\1", box.get_bytes(key))


def _may_hold_mail(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES or path.parent.name in (
        "cur",
        "new",
    )  # The last two are Maildir's.
