"""Running headers, footers and page numbers: what stands apart at a page's edge, and comes back."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from knowledge.readers.pdf.shapes import Item, Page, Span, lines_of
from knowledge.readers.typesetting import body_size

_MARGIN = 0.16  # Of the page's height.
_MOST_LINES = 3
# But not a sentence that speaks of a page: "see page 12", "Page 3 of the form".
_PAGE_NUMBER = re.compile(
    r"(?<!\bsee )(?<!\bon )(?<!\bto )\bpage \d+(?: ?(?:of|/) ?\d+|$)|^page \d+\b(?! (?-i:[a-z]))", re.I
)
_BARE_NUMBER = re.compile(r"[-–—\[( ]*(?:(\d+)(?: ?(?:/|of) ?\d+)?|[ivx]{1,5})[-–—\]) ]*")
_NUMBER = re.compile(r"\d{1,6}")
_CONTENTS_ENTRY = re.compile(r"(.{1,150}?)(?:[.…_·] *+){4,}+(?:\d+|[ivx]+)")
_ENOUGH_PAGES = 3


def without_furniture(pages: Sequence[Page], items: Sequence[list[Item]]) -> list[list[Item]]:
    body = body_size((one.size, one.text) for page in items for one in page if isinstance(one, Span))
    edges = [list(_edges(page, found)) for page, found in zip(pages, items, strict=True)]
    seen: Counter[Hashable] = Counter()
    for page, sides in zip(pages, edges, strict=True):
        seen.update({key for side in sides for line in side for key in _keys(line, page, body)})
    enough = 2 if len(pages) <= _ENOUGH_PAGES + 1 else _ENOUGH_PAGES
    kept = []
    for page, found, sides in zip(pages, items, edges, strict=True):
        dropped: set[int] = set()
        for side in sides:
            for line in side:
                if not _is_number(line, page) and all(seen[key] < enough for key in _keys(line, page, body)):
                    break
                # A title that is printed on every page is still the title.
                if page.number > 1 or line[0].size < body * 1.3:
                    dropped.update(map(id, line))
        kept.append([item for item in found if id(item) not in dropped])
    return kept


def without_contents(pages: list[list[Item]]) -> list[list[Item]]:
    """Dots lead to a page number if what they lead from comes again as a heading. Otherwise it is a price."""
    titles = Counter(_title(item.text) for page in pages for item in page if isinstance(item, Span))
    kept = []
    for page in pages:
        lines = [(line, " ".join(i.text for i in line if isinstance(i, Span))) for line in lines_of(page)]
        entries = [(line, entry[1]) for line, text in lines if (entry := _CONTENTS_ENTRY.fullmatch(text))]
        own = {_title(item.text) for line, _ in entries for item in line if isinstance(item, Span)}
        named = (titles[title] > (title in own) for title in (_title(entry) for _, entry in entries))
        if sum(named) > len(entries) / 2:
            dropped = {id(item) for line, _ in entries for item in line}
            dropped |= {id(line[0]) for line, text in lines if text.lower().endswith("contents")}
            page = [item for item in page if id(item) not in dropped]
        kept.append(page)
    return kept


def _title(text: str) -> str:
    return text.lower().strip("0123456789. ")


def _edges(page: Page, items: list[Item]) -> Iterator[list[list[Span]]]:
    """For the top and the foot, outermost first, the lines in the margin that a gap parts from the rest."""
    lines = lines_of(items)
    for side in (lines, lines[::-1]):
        apart: list[list[Span]] = []
        outer: list[list[Span]] = []
        for line, inner in zip(side[:_MOST_LINES], [*side[1:], []], strict=False):
            spans = [item for item in line if isinstance(item, Span)]
            if not spans or page.height * _MARGIN < spans[0].top < page.height * (1 - _MARGIN):
                break
            if _aligned(spans, inner):
                break
            outer.append(spans)
            if not inner or _gap(spans[0], inner[0]) > spans[0].size * 0.7:
                apart = list(outer)
        yield apart


def _gap(one: Item, other: Item) -> float:
    return max(one.top - other.bottom, other.top - one.bottom)


def _aligned(line: Sequence[Span], inner: Sequence[Item]) -> bool:
    """As the rows of a table are."""
    if not 1 < len(line) == len(inner) or _gap(line[0], inner[0]) > line[0].size * 2:
        return False
    return all(a.left < b.right and b.left < a.right for a, b in zip(line, inner, strict=True))


def _keys(line: list[Span], page: Page, body: float) -> Iterator[Hashable]:
    """What stays the same from page to page. A figure that changes must count the pages, or it is content."""
    text, place = " ".join(span.text for span in line), (round(line[0].top / 4), line[0].size)
    yield place, text
    if line[0].size <= body * 1.1:
        for number in _NUMBER.finditer(text):
            yield place, text[: number.start()], int(number[0]) - page.number, text[number.end() :]
        for span in (line[0], line[-1]):  # Beside the name of the chapter, which changes.
            if _NUMBER.fullmatch(span.text):
                yield place, int(span.text) - page.number


def _is_number(line: list[Span], page: Page) -> bool:
    if any(_PAGE_NUMBER.search(span.text) for span in line):
        return True
    bare = _BARE_NUMBER.fullmatch(line[-1].text)
    alone = len(line) == 1 or "/" in line[-1].text
    return bool(bare and alone and (not bare[1] or int(bare[1]) == page.number))
