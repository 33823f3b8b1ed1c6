"""Opens a PDF, and gives each page's words and ruled lines."""

import io
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any

from pdfminer.layout import LTComponent, LTCurve, LTFigure, LTImage, LTPage, LTRect
from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import resolve1, resolve_all
from pdfminer.utils import apply_matrix_rect

from connect_site.errors import Refused
from knowledge.readers.html import link_text
from knowledge.readers.limits import MOST_PAGES
from knowledge.readers.pdf.drawing import Drawing
from knowledge.readers.pdf.shapes import Box, Page, Span
from knowledge.readers.pdf.words import words_of

_THICKEST_RULE = 3
_SMALLEST_PICTURE = 0.08  # Of the page. Anything less is a logo.
_SMALLEST_SCAN = 0.5
_MOST_STAMPED_WORDS = 12  # A scanner may print its name and the date on the picture.
_TAIL = 2048


def read_pages(content: bytes) -> Iterator[tuple[Page, list[Span], list[Box]]]:
    # pdfminer would read what is there and say nothing.
    if b"%%EOF" not in content.rstrip(b"\0 \r\n")[-_TAIL:]:
        raise Refused("it is damaged or cut short. Download or save it again.")
    try:
        document = PDFDocument(PDFParser(io.BytesIO(content[content.find(b"%PDF-") :])))
    except PDFEncryptionError:
        raise Refused("it is protected by a password. Save a copy without one.") from None
    sheets = list(islice(PDFPage.create_pages(document), MOST_PAGES + 1))
    if len(sheets) > MOST_PAGES:
        raise Refused(f"it has more than {MOST_PAGES:,} pages. Split it into smaller files.")
    fonts = PDFResourceManager()
    for number, sheet in enumerate(sheets, 1):
        drawing = Drawing(sheet, fonts)
        if turn := max((0, 90, 180, 270), key=lambda turn: len(drawing.letters[turn])):
            sheet.rotate = (sheet.rotate + turn) % 360
            drawing = Drawing(sheet, fonts)
        yield _page(number, sheet, drawing)


def _page(number: int, sheet: PDFPage, drawing: Drawing) -> tuple[Page, list[Span], list[Box]]:
    layout = drawing.get_result()
    items = [item for item in _flat(layout) if item.is_hoverlap(layout) and item.is_voverlap(layout)]
    curves = [item for item in items if isinstance(item, LTCurve)]
    rules = [rule for curve in curves for rule in _rules(curve, layout.height)]
    dots = [
        _box(curve.bbox, layout.height)
        for curve in curves
        if 2 < curve.width < 7 and abs(curve.width - curve.height) < 0.5
    ]
    words = words_of(drawing.letters[0], rules, dots)
    notes = [note for note in map(resolve1, resolve1(sheet.annots) or []) if isinstance(note, dict)]
    if not sheet.rotate:
        _add_links(words, notes, sheet, layout.height)
    covered = sum(item.width * item.height for item in items if isinstance(item, LTImage))
    share = covered / max(layout.width * layout.height, 1)
    page = Page(
        number=number,
        height=layout.height,
        drawn=bool(covered or curves),
        pictured=share > _SMALLEST_PICTURE,
        scanned=share > _SMALLEST_SCAN and len(words) <= _MOST_STAMPED_WORDS,
        annotated=any(map(_says_something, notes)),
        sideways=any(letters for turn, letters in drawing.letters.items() if turn),
    )
    return page, words, rules


def _flat(parent: LTPage | LTFigure) -> Iterator[LTComponent]:
    for item in parent:
        yield from _flat(item) if isinstance(item, LTFigure) else [item]


def _rules(curve: LTCurve, height: float) -> Iterator[Box]:
    if min(curve.width, curve.height) <= _THICKEST_RULE:
        yield _box(curve.bbox, height)
    elif curve.stroke:
        points = [*curve.pts, curve.pts[0]] if isinstance(curve, LTRect) else curve.pts
        for (x0, y0), (x1, y1) in pairwise(points):
            if min(abs(x1 - x0), abs(y1 - y0)) < 1:
                yield _box((min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)), height)


def _box(corners: tuple[float, float, float, float], height: float) -> Box:
    return Box(corners[0], corners[2], height - corners[3], height - corners[1])


def _add_links(words: list[Span], notes: list[dict[str, Any]], sheet: PDFPage, height: float) -> None:
    """A link over two lines has two areas, and its address goes after the second."""
    links: list[tuple[str, list[Span]]] = []
    for note in notes:
        action, corners = resolve1(note.get("A")), resolve_all(note.get("Rect"))
        address = resolve1(action.get("URI")) if isinstance(action, dict) else None
        if not isinstance(address, bytes) or not isinstance(corners, list) or len(corners) != 4:
            continue
        area = _box(
            apply_matrix_rect((1, 0, 0, 1, -sheet.mediabox[0], -sheet.mediabox[1]), tuple(corners)), height
        )
        under = [
            w
            for w in words
            if area.left < (w.left + w.right) / 2 < area.right
            and area.top < (w.top + w.bottom) / 2 < area.bottom
        ]
        if (
            under
            and links
            and links[-1][0] == address.decode("latin-1")
            and under[0].order == links[-1][1][-1].order + 1
        ):
            links[-1][1].extend(under)
        elif under:
            links.append((address.decode("latin-1"), under))
    for address, under in links:
        last = under[-1].text.rstrip(".,;:!?")
        shown = "".join(word.text for word in under[:-1]) + last
        under[-1].text = last + link_text(shown, address).removeprefix(shown) + under[-1].text[len(last) :]


def _says_something(note: dict[str, Any]) -> bool:
    kind = getattr(resolve1(note.get("Subtype")), "name", "")
    return kind in ("Widget", "FreeText", "Text", "StrikeOut", "Ink", "FileAttachment")
