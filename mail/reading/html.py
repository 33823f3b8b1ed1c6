"""HTML to the text that a person would see, with quotes marked by ">" as in plain mail."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape

from inscriptis import get_text
from inscriptis.css_profiles import CSS_PROFILES
from inscriptis.model.config import ParserConfig
from lxml import etree

from mail.reading.charsets import decode
from mail.reading.visibility import Look, Stylesheet

_CONFIG = ParserConfig(css=CSS_PROFILES["strict"])
_NEVER_SHOWN = {"title", "style", "script", "template", "iframe", "svg", "noembed", "noframes", "datalist"}
_KEPT = {"p", "ul", "ol", "li", "pre"}
# Tables become plain rows: mail uses them for layout, and padding their columns costs width times height.
_BLOCKS = {"div", "table", "tr", "blockquote", "center", "section", "article", "header", "footer", "address"}
_BLOCKS |= {"dl", "dt", "dd", "form", "figure", "caption", "h1", "h2", "h3", "h4", "h5", "h6"}
_DEEPEST = 40  # inscriptis recurses.
_DEEPEST_QUOTE = 5
_QUOTE_STARTS, _QUOTE_ENDS = "\ue000", "\ue001"
_QUOTE_CLASS = re.compile(r"yahoo_quoted|protonmail_quote|zmail_extra|replbq", re.I)
_PAGE_END = re.compile(r"</(?:body|html)\s{0,9}>", re.I)


def render(html: str) -> tuple[str, bool]:
    """The visible text, and whether there was hidden text too."""
    html = unended(decode(html.encode("utf-8", "ignore")))
    page = _VisiblePage(Stylesheet(html))
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)
    text = get_text(etree.fromstring(html.encode() + b"<br>", parser), _CONFIG)
    return _mark_quotes(decode(text.encode())), page.hides_text


def unended(html: str) -> str:
    """Browsers show what follows </html>, where libxml2 would stop."""
    return _PAGE_END.sub("", html)


@dataclass(frozen=True)
class _Open:
    look: Look
    closing: str = ""
    depth: int = 0
    unread: bool = False


class _VisiblePage:
    """A parser target that writes the page again without hidden text, attributes or deep nesting."""

    def __init__(self, stylesheet: Stylesheet) -> None:
        self.stylesheet = stylesheet
        self.open = [_Open(Look())]
        self.pieces = ["<body>"]
        self.hides_text = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        parent = self.open[-1]
        look = parent.look.inside(self.stylesheet.declarations(tag, attributes))
        unread = parent.unread or tag in _NEVER_SHOWN
        opening, closing = ("", "") if unread or look.removed else _markup(tag, attributes)
        if closing and parent.depth >= _DEEPEST:
            opening, closing = "<br>", ""
        self.pieces.append(opening)
        self.open.append(_Open(look, closing, parent.depth + bool(closing), unread))

    def end(self, tag: str) -> None:
        if len(self.open) > 1:
            self.pieces.append(self.open.pop().closing)

    def data(self, text: str) -> None:
        if self.open[-1].unread:
            return
        if self.open[-1].look.visible or text.isspace():
            self.pieces.append(escape(text.replace(_QUOTE_STARTS, "").replace(_QUOTE_ENDS, "")))
        else:
            self.hides_text = True

    def close(self) -> str:
        return "".join(self.pieces)


def _markup(tag: str, attributes: Mapping[str, str]) -> tuple[str, str]:
    if _is_quote(tag, attributes):
        return f"<div><div>{_QUOTE_STARTS}</div>", f"<div>{_QUOTE_ENDS}</div></div>"
    if tag in _KEPT:
        return f"<{tag}>", f"</{tag}>"
    if tag in _BLOCKS:
        return ("<pre>", "</pre>") if "pre-wrap" in attributes.get("style", "") else ("<div>", "</div>")
    return {"br": "<br>", "hr": "<p></p>", "td": " ", "th": " "}.get(tag, ""), ""


def _is_quote(tag: str, attributes: Mapping[str, str]) -> bool:
    if tag != "blockquote":
        return bool(_QUOTE_CLASS.search(attributes.get("class", "")))
    # Gmail's indent button makes a blockquote without a border.
    style = attributes.get("style", "").replace(" ", "")
    return attributes.get("type") == "cite" or "border:none" not in style or "border-left" in style


def _mark_quotes(text: str) -> str:
    lines, depth = [], 0
    for line in text.split("\n"):
        if _QUOTE_STARTS in line or _QUOTE_ENDS in line:
            depth += line.count(_QUOTE_STARTS) - line.count(_QUOTE_ENDS)
        else:
            lines.append(("> " * min(depth, _DEEPEST_QUOTE) + " ".join(line.split())).rstrip())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
