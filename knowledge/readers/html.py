"""HTML as an outline: its main content, without what a visitor cannot see or would skip."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress

import lxml.html
from lxml.etree import ParserError
from lxml.html import HtmlElement

from connect_site.errors import Refused
from knowledge import outline
from knowledge.readers.decoding import decode, tidy
from knowledge.readers.html_main import main_content
from knowledge.readers.html_visible import keep_visible
from knowledge.readers.typesetting import raised

_HEADINGS = {f"h{level}": level for level in range(1, 7)} | {"summary": 5, "dt": 5, "caption": 6}
_LISTS = ("ul", "ol")
_BLOCKS = {
    "p", "div", "section", "article", "main", "header", "aside", "blockquote", "pre", "details", "dl", "dd",
    "figure", "figcaption", "address", "form", "hr", "li", "table", "thead", "tbody", "tr", "td", "th",
    *_LISTS, *_HEADINGS,
}  # fmt: skip
_WIDEST_SPAN = 50
_MORE_THAN_ITEMS = ".//details | .//dl | .//table | .//h2 | .//h3 | .//h4 | self::ul[not(li)]"
_LONGEST_TERM = 200
_CLOSED = "\0"  # Among the blocks: the headings of a fold, a list of terms or a table end here.
_OPENED = "\1"
_DECLARED = re.compile(rb"""<(?:meta[^>]{1,200}charset|\?xml[^>]{1,50}encoding)\s*=\s*["']?([\w-]+)""", re.I)
_AS_BROWSERS_READ = {"iso8859-1": "cp1252", "ascii": "cp1252", "shift_jis": "cp932", "gb2312": "gb18030"}


def read_html(text: str) -> str:
    page = parse(text)
    title = title_of(page)
    keep_visible(page)
    return outline_of(main_content(page), title)


def decode_html(content: bytes, charset: str = "") -> str:
    """By the charset that the server or the page names, unless its bytes are plainly UTF-8 or UTF-16."""
    declared = _DECLARED.search(content[:4096])
    is_utf8 = not content.isascii() and "\ufffd" not in content.decode(errors="replace")
    if not is_utf8 and b"\0" not in content[:100]:
        for name in (charset, declared[1].decode() if declared else ""):
            with suppress(LookupError, ValueError):
                name = codecs.lookup(name).name
                if not name.startswith(("utf-16", "utf-32")):
                    return tidy(content.decode(_AS_BROWSERS_READ.get(name, name)))
    return decode(content)


def parse(text: str) -> HtmlElement:
    parser = lxml.html.HTMLParser(encoding="utf-8")
    try:
        # lxml keeps what follows an early </html> out of the tree, and browsers do not.
        page = lxml.html.document_fromstring(re.sub(r"(?i)</(?:body|html)\s*>", "", text).encode(), parser)
    except ParserError:
        return lxml.html.Element("html")
    if any("Excessive depth" in error.message for error in parser.error_log):
        raise Refused("its markup is nested too deeply. Save it as plain text.")
    for element in page.iter():  # Character references can spell what `tidy` took out, and lxml refuses.
        if isinstance(element.tag, str) and element.text:
            element.text = _storable(element.text)
        element.tail = element.tail and _storable(element.tail)
    return page


def title_of(page: HtmlElement) -> str:
    """Without the site's name after it."""
    title = outline.one_line(page.findtext(".//title") or "")
    headings = (outline.one_line(heading.text_content()) for heading in page.iter("h1"))
    return next((one for one in headings if one and title.startswith(one)), title.partition(" | ")[0])


def outline_of(content: HtmlElement, title: str) -> str:
    blocks = list(_blocks(content))
    if any(block.strip(_OPENED + _CLOSED) for block in blocks) and content.find(".//h1") is None:
        blocks.insert(0, outline.heading(title, 1))
    return outline.join(_resumed(blocks))


def link_text(text: str, address: str) -> str:
    """A link as a mail can carry it. A relative address means nothing away from its site."""
    shown = text.strip().rstrip("/")
    if not address.startswith(("http://", "https://")) or not shown or ("." in shown and shown in address):
        return text
    return f"{text} ({address})"


def _resumed(blocks: list[str]) -> Iterator[str]:
    """Text after an accordion is not part of its last answer, so the heading above it is said again."""
    current = said = ""
    around: list[str] = []
    for block in filter(None, blocks):
        if block == _OPENED:
            around.append(current)
        elif block == _CLOSED:
            current = around.pop()
        elif outline.parse_line(block).kind is outline.Kind.HEADING:
            current = said = block
            yield block
        else:
            yield from [block] if said == current else [current, block]
            said = current


def _blocks(parent: HtmlElement) -> Iterator[str]:
    run = [_flat(parent.text)]
    for child in parent:
        if child.tag in _BLOCKS or next(child.iterdescendants(*_BLOCKS), None) is not None:
            yield _lines("".join(run))
            run = []
            yield from _block(child)
        else:
            run.append(_inline(child))
        run.append(_flat(child.tail))
    yield _lines("".join(run))


def _block(element: HtmlElement) -> Iterator[str]:
    if element.tag in _HEADINGS:
        words = element.text_content().strip().rstrip("¶▾▼›")
        words = re.sub(r"(?<=\?)\s*[+−]$", "", words)  # The sign on a fold.
        nested = element.tag == "summary" and len(element.xpath("ancestor::details")) > 1
        yield outline.heading(words, _HEADINGS[element.tag] + nested)
    elif element.tag == "dl" and (terms := _terms(element)):
        yield terms
    elif element.tag in ("details", "dl"):
        yield from [_OPENED, *_blocks(element), _CLOSED]
    elif element.tag in _LISTS and not element.xpath(_MORE_THAN_ITEMS):
        yield "\n".join(_items(element))
    elif element.tag == "pre":
        yield _lines(element.text_content())
    elif element.tag == "table" and not element.xpath(".//table | .//h1 | .//h2 | .//h3"):
        caption = outline.heading(element.xpath("string(caption)"), _HEADINGS["caption"])
        yield from [_OPENED, caption, _table(element), _CLOSED]
    else:
        yield from _blocks(element)


def _terms(element: HtmlElement) -> str:
    """A line each, if it is a list of names and their short values, and not of questions."""
    parts = list(element.iter("dt", "dd"))
    words = [outline.one_line(_inline(part)) for part in parts]
    if [part.tag for part in parts] != ["dt", "dd"] * (len(parts) // 2):
        return ""
    if any(one.endswith("?") or len(one) > _LONGEST_TERM for one in words):
        return ""
    return "\n".join(
        f"{name.rstrip(':')}: {value}" for name, value in zip(words[::2], words[1::2], strict=True)
    )


def _items(element: HtmlElement, indent: str = "") -> Iterator[str]:
    start = element.get("start", "")
    for number, item in enumerate(element.iterchildren("li"), int(start) if start.isdecimal() else 1):
        nested = list(item.iterchildren(*_LISTS))
        for child in nested:
            child.drop_tree()
        if text := outline.one_line(_inline(item)):
            yield f"{indent}{f'{number}.' if element.tag == 'ol' else '-'} {text}"
        for child in nested:
            yield from _items(child, indent + "  ")


def _table(element: HtmlElement) -> str:
    """A merged cell is repeated in every place that it covers."""
    grid: list[dict[int, str]] = [{} for _ in element.iter("tr")]
    for top, row in enumerate(element.iter("tr")):
        left = 0
        for cell in row.iterchildren("td", "th"):
            while left in grid[top]:
                left += 1
            covered = dict.fromkeys(range(left, left + _span(cell, "colspan")), _inline(cell))
            for below in grid[top : top + _span(cell, "rowspan")]:
                below.update(covered)
    rows = [[row.get(column, "") for column in range(max(row) + 1)] for row in grid if row]
    if element.xpath(".//tr") and all([c.tag for c in row] == ["th", "td"] for row in element.iter("tr")):
        return "\n".join(outline.one_line(f"{row[0].strip().rstrip(':')}: {row[-1]}") for row in rows)
    return outline.table(rows)


def _span(cell: HtmlElement, attribute: str) -> int:
    value = cell.get(attribute, "")
    return max(1, min(int(value), _WIDEST_SPAN)) if value.isdecimal() and len(value) < 5 else 1


def _inline(element: HtmlElement) -> str:
    if element.tag == "br":
        return "\n"
    text = _flat(element.text) + "".join(_inline(child) + _flat(child.tail) for child in element)
    if element.tag == "a":
        return link_text(text, element.get("href", ""))
    if element.tag == "sup" and text.isdecimal():
        return raised(text)
    return f" {text} " if element.tag in _BLOCKS else text


def _storable(text: str) -> str:
    return text if text.isascii() and text.isprintable() else re.sub("[\ufffe\uffff]", "", tidy(text))


def _flat(text: str | None) -> str:
    return (text or "").replace("\n", " ")


def _lines(text: str) -> str:
    return "\n".join(filter(None, map(outline.one_line, text.split("\n"))))
