"""The main content of a page, without what a visitor cannot see or would skip."""

import re
from collections.abc import Iterator

import lxml.html
from lxml.etree import ParserError
from lxml.html import HtmlElement

from knowledge import outline

_NEVER_CONTENT = {
    "head", "script", "style", "noscript", "template", "svg", "iframe", "nav", "footer", "button", "select",
    "textarea", "dialog", "del", "s", "strike",
}  # fmt: skip
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "search", "dialog", "complementary"}
_FURNITURE_NAME = re.compile(
    r"(?<![a-z])(?:cookies?|consent|(?:bread)?crumbs?|nav|navbar|sidebar|footer|feedback|share|related|skip)"
    r"(?![a-z])"
)
_HIDDEN_STYLE = re.compile(r"display:none|visibility:hidden|(?:font-size|opacity):0(?![.\d])")
_HEADINGS = {f"h{level}": level for level in range(1, 7)} | {"summary": 5, "dt": 5, "caption": 6}
_LISTS = ("ul", "ol")
_BLOCKS = {
    "p", "div", "section", "article", "main", "header", "aside", "blockquote", "pre", "details", "dl", "dd",
    "figure", "figcaption", "address", "form", "hr", "li", "table", "thead", "tbody", "tr", "td", "th",
    *_LISTS, *_HEADINGS,
}  # fmt: skip
_WIDEST_SPAN = 50


def read_html(text: str) -> str:
    try:
        page = lxml.html.document_fromstring(text.encode(), lxml.html.HTMLParser(encoding="utf-8"))
    except ParserError:
        return ""
    title = page.findtext(".//title") or ""
    content = _main_content(page)
    body = outline.join(_blocks(content))
    if body and content.find(".//h1") is None:
        return outline.join([outline.heading(title.partition(" | ")[0], 1), body])
    return body


def link_text(text: str, address: str) -> str:
    """A link as a mail can carry it. A relative address means nothing away from its site."""
    shown = text.strip().rstrip("/")
    if not address.startswith(("http://", "https://")) or not shown or ("." in shown and shown in address):
        return text
    return f"{text} ({address})"


def _main_content(page: HtmlElement) -> HtmlElement:
    articles = page.findall(".//article")
    marked = page.xpath("//main | //*[@role='main']") or (articles if len(articles) == 1 else [])
    content = marked[0] if marked else page
    size = len(content.text_content())
    for element in list(content.iterdescendants()):
        if not isinstance(element.tag, str) or _is_hidden(element) or _is_furniture(element, size, marked):
            element.drop_tree()
    return content


def _is_hidden(element: HtmlElement) -> bool:
    style = "".join(element.get("style", "").lower().split())
    return element.tag in _NEVER_CONTENT or "hidden" in element.attrib or bool(_HIDDEN_STYLE.search(style))


def _is_furniture(element: HtmlElement, page_size: int, marked: list[HtmlElement]) -> bool:
    if element.get("role") in _FURNITURE_ROLES:
        return True
    if element.tag in ("header", "aside") and not marked:
        return element.find(".//h1") is None
    if element.tag in _HEADINGS or element.tag == "section":  # Their ids name a subject: "cookies".
        return False
    named = _FURNITURE_NAME.search(f"{element.get('class', '')} {element.get('id', '')}".lower())
    # A wrapper such as "has-sidebar" holds the page itself.
    return bool(named) and len(element.text_content()) < page_size / 2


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
        yield outline.heading(element.text_content(), _HEADINGS[element.tag])
    elif element.tag in _LISTS:
        yield "\n".join(_items(element))
    elif element.tag == "pre":
        yield _lines(element.text_content())
    elif element.tag == "table" and not element.xpath(".//table | .//h1 | .//h2 | .//h3"):
        yield outline.heading(element.findtext("caption") or "", _HEADINGS["caption"])
        yield _table(element)
    else:
        yield from _blocks(element)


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
    if element.tag == "sup" and text.isdecimal():  # Or a footnote would turn "30" into "301".
        return text.translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f" {text} " if element.tag in _BLOCKS else text


def _flat(text: str | None) -> str:
    return (text or "").replace("\n", " ")


def _lines(text: str) -> str:
    return "\n".join(filter(None, map(outline.one_line, text.split("\n"))))
