"""An export: a zip of a workspace's knowledge and memory, which imports back the same."""

import io
import json
import zipfile
from typing import IO
from uuid import UUID

from django.db import transaction

from connect_site.errors import Refused
from connect_site.workspaces.models import User, Workspace
from knowledge import exporting as knowledge
from knowledge.models import Import
from knowledge.readers.archives import bytes_of, is_safely_packed
from knowledge.readers.decoding import decode
from knowledge.readers.limits import LARGEST_UNPACKED, megabytes
from memory import exporting as memory

MANIFEST = "connect-export.json"
FORMAT, VERSION = "connect-knowledge", 1
MOST_FAULTS_TOLD = 10
# Read as ordinary files, its memory, internal Sources and retired Facts would all be told to customers.
UNPACKED = "holds an export that has been unzipped. Zip the export's folder again, and import the zip."


def write(workspace: Workspace, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        manifest = {"format": FORMAT, "version": VERSION, "workspace": workspace.name}
        archive.writestr(MANIFEST, json.dumps(manifest))
        for path, content in knowledge.files_of(workspace):
            archive.writestr(path, content)
        archive.writestr(memory.MEMORY, memory.sheet_of(workspace))


def is_export(content: bytes) -> bool:
    return content.startswith(b"PK") and MANIFEST.encode() in content


@transaction.atomic
def restore(workspace: Workspace, content: bytes, *, by: User | None, batch: UUID) -> None:
    """Memory is back at once, and the Sources follow in the background."""
    export = _Export(content)
    knowledge.restore(workspace, export.text_of, by=by, batch=batch)
    kept, faults = memory.restore(workspace, export.text_of(memory.MEMORY))
    if kept or faults:
        outcome = f"Memory: {kept:,} of {kept + len(faults):,} rows kept."
        Import.objects.create(
            workspace=workspace,
            batch=batch,
            by=by,
            name=memory.MEMORY,
            state=Import.State.FAILED if faults else Import.State.DONE,
            outcome=" ".join([outcome, *faults[:MOST_FAULTS_TOLD]]),
        )


class _Export:
    def __init__(self, content: bytes) -> None:
        try:
            self.archive = zipfile.ZipFile(io.BytesIO(content))
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            raise Refused("The export is damaged or cut short. Export it again.") from None
        self.room = LARGEST_UNPACKED
        # Somebody who unpacks an export to edit it often zips the folder, and not what is in it.
        names = (name for name in self.archive.namelist() if name.rpartition("/")[2] == MANIFEST)
        self.folder = next(names, MANIFEST).removesuffix(MANIFEST)
        try:
            newer = json.loads(self.text_of(MANIFEST))["version"] > VERSION
        except (ValueError, TypeError, KeyError, RecursionError):
            raise Refused(f"The export's {MANIFEST} is damaged. Export it again.") from None
        if newer:
            raise Refused("This export is from a newer Connect. Upgrade before importing it.")

    def text_of(self, path: str) -> str:
        try:
            member = self.archive.getinfo(self.folder + path)
        except KeyError:
            raise Refused(f"The export has no file named {path}.") from None
        self.room -= member.file_size
        if self.room < 0:
            raise Refused(f"The export unpacks to over {megabytes(LARGEST_UNPACKED)}.")
        if not is_safely_packed(member):
            raise Refused("The export is packed by an unusual method. Zip it again with Deflate.")
        if (content := bytes_of(self.archive, member)) is None:
            raise Refused(f"{path} in the export is damaged or has a password.")
        try:
            return decode(content)
        except Refused as cause:
            raise Refused(f"{path} in the export cannot be read: {cause}") from None
