"""A zip as the files in it. Nothing is written to disk, so a member's path is only its name."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath

from connect_site.errors import Refused
from knowledge.readers.limits import LARGEST_FILE, LARGEST_UNPACKED, MOST_MEMBERS, check_size, megabytes

_LITTER = {"__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "$recycle.bin"}
_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
_ENTRY_MARK = b"PK\x01\x02"
_MOST_ENTRIES = MOST_MEMBERS * 20  # With folders, litter, and the parts of Office files stored as they are.


def is_archive(name: str) -> bool:
    return name.strip().lower().endswith(".zip")


def is_litter(path: str) -> bool:
    """What a system leaves in a folder. The path is relative to the folder or zip being imported."""
    parts = [part for part in path.replace("\\", "/").split("/") if part not in (".", "..")]
    return any(part.lower() in _LITTER or part.startswith((".", "~$")) for part in parts)


def unpack(name: str, content: bytes) -> Iterator[tuple[str, bytes | Refused]]:
    """Each file by its path, or why it cannot be read. A bad zip is refused by the call, before any file."""
    try:
        archive, members = _open(content)
    except Refused as cause:
        raise Refused(f"{name} cannot be read: {cause}") from None
    return ((path, _member(archive, path, member)) for path, member in members.items())


def is_safely_packed(member: zipfile.ZipInfo) -> bool:
    """Python unpacks these two a piece at a time. A few bytes of bzip2 or LZMA can swell to gigabytes."""
    return member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def bytes_of(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes | None:
    """Of a member that is safely packed. None if it is damaged or has a password."""
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except Exception:  # zipfile and zlib raise half a dozen kinds.
        return None


def _open(content: bytes) -> tuple[zipfile.ZipFile, dict[str, zipfile.ZipInfo]]:
    too_many = Refused(f"it holds more than {MOST_MEMBERS:,} files. Split it into smaller zips.")
    if not content:
        raise Refused("it is empty.")
    check_size(content)
    if content.count(_ENTRY_MARK) > _MOST_ENTRIES:
        raise too_many
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        what = "damaged or cut short" if content.startswith(b"PK") else "not a zip, whatever its name says"
        raise Refused(f"it is {what}. Zip the files again.") from None
    named = {_path(member): member for member in archive.infolist()}
    if "[Content_Types].xml" in named:
        raise Refused("it is an Office document, whatever its name says. Name it .docx or .xlsx.")
    members = {path: named[path] for path in named if path and not path.endswith("/") and not is_litter(path)}
    if not members:
        raise Refused("it holds no files.")
    if len(members) > MOST_MEMBERS:
        raise too_many
    if sum(m.file_size for m in members.values() if m.file_size <= LARGEST_FILE) > LARGEST_UNPACKED:
        raise Refused(f"it unpacks to over {megabytes(LARGEST_UNPACKED)}. Split it into smaller zips.")
    return archive, members


def _path(member: zipfile.ZipInfo) -> str:
    path = member.filename
    if not member.flag_bits & _UTF8_NAME:
        try:  # macOS writes UTF-8 without saying so.
            path = path.encode("cp437").decode()
        except UnicodeError:
            path = member.filename
    path = path.replace("\\", "/")
    parts = [part for part in PurePosixPath(path).parts if part.strip("/") not in ("", "..")]
    return "/".join(parts) + ("/" if path.endswith("/") else "")


def _member(archive: zipfile.ZipFile, path: str, member: zipfile.ZipInfo) -> bytes | Refused:
    if member.flag_bits & _ENCRYPTED:
        cause = "it is protected by the zip's password. Zip it again without one."
    elif is_archive(path):
        cause = "it is a zip inside a zip. Add it by itself."
    elif member.file_size > LARGEST_FILE:
        cause = f"it is over {megabytes(LARGEST_FILE)}. Split it into smaller files."
    elif not is_safely_packed(member):
        cause = "it is packed by an unusual method. Zip it again with the standard one (Deflate)."
    elif (content := bytes_of(archive, member)) is None:
        cause = "it is damaged. Zip it again."
    else:
        return content
    return Refused(f"{path} cannot be read: {cause}")
