"""One tolerant reader between raw mail and the rest of Connect."""

from mail.reading.attachments import PICTURES, picture_type
from mail.reading.letter import Address, Attached, Letter, Marks, Report
from mail.reading.mime import MAX_BYTES
from mail.reading.original import read_original
from mail.reading.reader import read_letter

__all__ = [
    "MAX_BYTES",
    "PICTURES",
    "Address",
    "Attached",
    "Letter",
    "Marks",
    "Report",
    "picture_type",
    "read_letter",
    "read_original",
]
