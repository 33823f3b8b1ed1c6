import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.common.html_blocks import block_names
from markdown_it.tree import SyntaxTreeNode

from knowledge import outline
from knowledge.readers.html import link_text, read_html
from knowledge.readers.plain import read_lines

_FRONT_MATTER = re.compile(r"\A---\n(?=\w+:).{0,4000}?\n---\n", re.S)
_TAG = re.compile(r"</?([\w-]+)")
# Anything else in angle brackets is a placeholder, such as <order number>, and belongs to the text.
_REAL_TAGS = {*block_names, "a", "b", "br", "code", "em", "i", "img", "kbd", "small", "span", "strong", "u"}
_LISTS = ("bullet_list", "ordered_list")


def read_markdown(text: str) -> str:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return outline.join(_blocks(SyntaxTreeNode(parser.parse(_FRONT_MATTER.sub("", text)))))


def _blocks(parent: SyntaxTreeNode) -> Iterator[str]:
    level = 1
    for node in parent.children:
        if node.type == "heading":
            level = int(node.tag[1])
            yield outline.heading(_inline(node), level)
        elif node.type == "paragraph":
            yield from _paragraph(node, min(level + 1, 6))
        elif node.type in _LISTS:
            yield "\n".join(_items(node))
        elif node.type == "table":
            rows = (row for section in node.children for row in section.children)
            yield outline.table([_inline(cell) for cell in row.children] for row in rows)
        elif node.type in ("fence", "code_block"):
            yield from read_lines(node.content.split("\n"), heading_level=6)
        elif node.type == "html_block":
            yield read_html(node.content)
        else:
            yield from _blocks(node)


def _paragraph(node: SyntaxTreeNode, heading_level: int) -> Iterator[str]:
    lines = _inline(node).split("\n")
    spans = [span for span in node.children[0].children if span.type != "text" or span.content]
    opens_in_bold = bool(spans) and spans[0].type == "strong" and _inline(spans[0]) == lines[0]
    if opens_in_bold and not re.search(r"\d|[.!:]$", lines[0]):
        yield outline.heading(lines.pop(0), heading_level)
    yield from read_lines(lines, heading_level=heading_level)


def _items(node: SyntaxTreeNode, indent: str = "") -> Iterator[str]:
    for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
        marker = f"{number}." if node.type == "ordered_list" else "-"
        if text := outline.one_line(" ".join(_inline(c) for c in item.children if c.type not in _LISTS)):
            yield f"{indent}{marker} {text}"
        for child in item.children:
            if child.type in _LISTS:
                yield from _items(child, indent + "  ")


def _inline(node: SyntaxTreeNode) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return "\n"
    if node.type in ("image", "s"):  # What is struck through is no longer true.
        return ""
    if node.type == "html_inline":
        tag = _TAG.match(node.content)
        if tag and tag[1].lower() not in _REAL_TAGS:
            return node.content
        return " " if tag and tag[1].lower() == "br" else ""
    if not node.children:
        return node.content if node.token else ""
    text = "".join(map(_inline, node.children))
    return link_text(text, str(node.attrs["href"])) if node.type == "link" else text
