"""The backup file: a ZIP of a manifest, the secret and each table's rows. docs/backup.md gives the format."""

import hashlib
import json
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import AwareDatetime, BaseModel, ValidationError

from connect_site.errors import SetupError

FORMAT: Final = "connect-mail backup"
VERSION = 1  # Raise it when an older release would misread the file, and go on reading the older ones.
MANIFEST, SECRET = "manifest.json", "secret"
CHUNK_BYTES = 2**20
LARGEST_MANIFEST = 16 * 2**20
# What zipfile raises for a byte that is wrong, depending on where it is.
DAMAGE = (BadZipFile, EOFError, KeyError, NotImplementedError, OSError, RuntimeError, ValueError, zlib.error)


class Table(BaseModel):
    columns: list[str]
    rows: int
    sequences: dict[str, int]  # By column, the last number given out.


class Manifest(BaseModel):
    format: str = FORMAT
    version: int = VERSION
    connect: str
    postgres: str
    taken_at: AwareDatetime
    migrations: list[tuple[str, str]]
    tables: dict[str, Table] = {}
    sha256: dict[str, str] = {}  # Of every other member.


def member_for(table: str) -> str:
    return f"tables/{table}.copy"


@contextmanager
def writing(path: Path) -> Iterator[ZipFile]:
    """The file takes its name only once it is whole and on the disk."""
    try:
        path = _replaceable(path)
        descriptor, partial = tempfile.mkstemp(dir=path.parent, prefix=".connect-", suffix=".partial")
        try:
            with os.fdopen(descriptor, "wb") as file:
                with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                    yield archive
                file.flush()
                os.fsync(descriptor)
            Path(partial).replace(path)
        finally:
            Path(partial).unlink(missing_ok=True)
        folder = os.open(path.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror}.") from error


def add(archive: ZipFile, name: str, chunks: Iterable[bytes | memoryview]) -> str:
    """Returns the member's checksum."""
    digest = hashlib.sha256()
    with archive.open(name, "w", force_zip64=True) as member:
        for chunk in chunks:
            digest.update(chunk)
            member.write(chunk)
    return digest.hexdigest()


@contextmanager
def reading(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Every checksum is checked before the caller sees a row."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from error
    with file:
        if not file.seekable():
            raise SetupError(f"{path} is read twice, so it must be a file and not a pipe.")
        if not _begins_as_a_backup(file.read(64)):
            raise SetupError(f"{path} is not a Connect backup.")
        try:
            archive = ZipFile(file)
            manifest = _manifest(archive, path)
            for name in (SECRET, *map(member_for, manifest.tables)):
                if _checksum(archive, name) != manifest.sha256[name]:
                    raise BadZipFile(f"The checksum of {name} is wrong")
        except DAMAGE as error:
            cause = "Its manifest is incomplete" if isinstance(error, ValidationError) else error
            raise SetupError(f"{path} is damaged or cut short ({cause}). Use another copy.") from error
        yield archive, manifest


def chunks_of(archive: ZipFile, name: str) -> Iterator[bytes]:
    with archive.open(name) as member:
        while chunk := member.read(CHUNK_BYTES):
            yield chunk


def _checksum(archive: ZipFile, name: str) -> str:
    digest = hashlib.sha256()
    for chunk in chunks_of(archive, name):
        digest.update(chunk)
    return digest.hexdigest()


def _manifest(archive: ZipFile, path: Path) -> Manifest:
    with archive.open(MANIFEST) as member:
        fields = json.loads(member.read(LARGEST_MANIFEST))
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise SetupError(f"{path} is not a Connect backup.")
    if isinstance(version := fields.get("version"), int) and version > VERSION:
        raise SetupError(f"{path} is from a newer Connect, in format {version}. Upgrade Connect first.")
    return Manifest.model_validate(fields)


def _begins_as_a_backup(head: bytes) -> bool:
    """The secret is the first member, which tells a backup that has lost its end from any other ZIP."""
    name_length = int.from_bytes(head[26:28], "little")  # APPNOTE 4.3.7, the local file header.
    return head.startswith(b"PK\x03\x04") and head[30 : 30 + name_length] == SECRET.encode()


def _replaceable(path: Path) -> Path:
    """Yesterday's backup may be replaced, and nothing else that a slip of the hand has named."""
    if path.exists():
        if not path.is_file():
            raise SetupError(f"{path} is not a file. Give the backup's name, such as connect-backup.zip.")
        with path.open("rb") as file:
            if (head := file.read(64)) and not _begins_as_a_backup(head):
                raise SetupError(f"{path} exists and is not a Connect backup. Choose another name.")
    return path.resolve()
