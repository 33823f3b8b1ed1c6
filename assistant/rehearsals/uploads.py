"""An upload is its files laid end to end, kept in the database in chunks and read a mail at a time."""

from collections.abc import Iterator, Sequence

from assistant.models import Chunk, Rehearsal
from assistant.rehearsals.found import Found
from connect_site.errors import Refused
from mail import files as mail_files
from mail.reading import MAX_BYTES

CHUNK = 256 * 1024
PIECE = 16 * CHUNK  # One request.
LARGEST = 2 * 2**30
MOST_FILES = 2000


def check_sizes(files: Sequence[tuple[str, int]]) -> None:
    if not files:
        raise Refused("Choose an mbox file or .eml files.")
    if len(files) > MOST_FILES:
        raise Refused(f"That is over {MOST_FILES:,} files. Choose fewer, or export them as one mbox.")
    if empty := next((name for name, size in files if size <= 0), None):
        raise Refused(f"{empty} is empty.")
    if sum(size for _, size in files) > LARGEST:
        raise Refused(f"That is over {LARGEST // 2**30} GB. Export a shorter period.")


def store(rehearsal: Rehearsal, at: int, piece: bytes) -> None:
    """Each file is checked as soon as its first block is in, so a wrong one is not uploaded whole."""
    if at != rehearsal.received or len(piece) != min(PIECE, rehearsal.size - at):
        raise Refused("Part of the upload went missing. Start again.")
    before = _chunk(rehearsal, at // CHUNK - 1) if at else b""
    in_hand, offset = before + piece, at - len(before)
    for name, start, end in _places(rehearsal):
        if at < (head_end := min(end, start + mail_files.BLOCK)) <= at + len(piece):
            mail_files.check(name, in_hand[start - offset : head_end - offset])
    Chunk.objects.bulk_create(
        Chunk(rehearsal=rehearsal, number=(at + start) // CHUNK, content=piece[start : start + CHUNK])
        for start in range(0, len(piece), CHUNK)
    )


def next_mail(rehearsal: Rehearsal) -> Found | None:
    at = rehearsal.position
    if not (place := next((place for place in _places(rehearsal) if at < place[2]), None)):
        return None
    name, start, end = place
    reader = _Reader(rehearsal, at, end)
    if at == start and not mail_files.is_mbox(name, reader.peek(mail_files.BLOCK)):
        return Found({"position": end}, reader.read(MAX_BYTES + 1))
    stretch = mail_files.next_in_mbox(reader.read)
    moves = {"position": at + stretch.length, "mid_mail": not stretch.ended}
    return Found(moves, None if rehearsal.mid_mail else stretch.raw)


def forget_before(rehearsal: Rehearsal, position: int) -> None:
    if position // CHUNK > rehearsal.position // CHUNK:
        rehearsal.chunks.filter(number__lt=position // CHUNK).delete()


def _places(rehearsal: Rehearsal) -> Iterator[tuple[str, int, int]]:
    start = 0
    for name, size in rehearsal.files:
        yield name, start, start + size
        start += size


def _chunk(rehearsal: Rehearsal, number: int) -> bytes:
    return bytes(rehearsal.chunks.values_list("content", flat=True).get(number=number))


class _Reader:
    def __init__(self, rehearsal: Rehearsal, start: int, end: int) -> None:
        self.rehearsal, self.fetched, self.end, self.ahead = rehearsal, start, end, bytearray()

    def peek(self, size: int) -> bytes:
        while len(self.ahead) < size and self.fetched < self.end:
            number, skip = divmod(self.fetched, CHUNK)
            self.ahead += _chunk(self.rehearsal, number)[skip : skip + self.end - self.fetched]
            self.fetched = (number + 1) * CHUNK
        return bytes(memoryview(self.ahead)[:size])

    def read(self, size: int) -> bytes:
        block = self.peek(size)
        del self.ahead[:size]
        return block
