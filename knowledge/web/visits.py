"""Asks for one page, and says what was found there. It changes no knowledge."""

import mimetypes
import re
from dataclasses import dataclass, field, replace
from email.message import Message
from enum import Enum, auto
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from connect_site.errors import Refused
from connect_site.web.client import AGENT, Response, Unreachable, fetch
from knowledge.models import Page
from knowledge.readers import LARGEST_FILE, SUFFIXES, read_file
from knowledge.readers.decoding import tidy
from knowledge.readers.webpage import read_web_page
from knowledge.web import addresses, robots
from knowledge.web.sitemaps import read_sitemap

MOST_SECONDS = 30
NEEDS_JAVASCRIPT = (
    "This page needs JavaScript to show its text, and Connect does not run it. "
    "Save the page from your browser as a PDF, and import that."
)
_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_HTML = ("text/html", "application/xhtml+xml")
_NOT_FOUND = re.compile(r"(?:(?:error )?404\W*)?(?:(?:page|article) )?not found\W*|(?:error )?404", re.I)


class Found(Enum):
    TEXT = auto()
    SAME = auto()  # As at the last visit.
    LINKS = auto()  # And nothing to learn.
    EMPTY = auto()
    MOVED = auto()
    DIVERTED = auto()  # For now, as to a sign-in or a maintenance page.
    UNWANTED = auto()
    GONE = auto()
    FAULT = auto()
    OUTAGE = auto()  # A fault that may pass.


@dataclass(frozen=True)
class Visit:
    found: Found
    note: str = ""
    title: str = ""
    text: str = ""
    links: list[str] = field(default_factory=list)
    lists_sitemaps: bool = False
    canonical: str = ""
    validators: dict[str, str] = field(default_factory=dict)
    url: str = ""
    wait: int = 0  # Seconds that the server has asked for.


def visit(page: Page) -> Visit:
    def is_respelling(url: str) -> bool:
        """Any other redirect is listed as a page of its own, and so meets every rule that a link does."""
        tidied = addresses.tidied(url)
        return bool(tidied) and addresses.key(tidied) == page.key and robots.allows(page.site, url)

    try:
        if not robots.allows(page.site, page.url):
            advice = f" To let Connect in, allow the user agent {AGENT} there." * page.is_start
            found = Found.FAULT if page.is_start else Found.UNWANTED
            return Visit(found, f"The site's robots.txt forbids reading this page.{advice}")
        answer = fetch(
            page.url,
            headers=page.validators,
            largest=LARGEST_FILE,
            seconds=MOST_SECONDS,
            follow=is_respelling,
        )
        if answer.status != 200:
            return _without_content(page, answer)
        given = {ask: answer.headers.get(name, "") for name, ask in _CONDITIONS.items()}
        validators = {ask: value for ask, value in given.items() if value and value.isascii()}
        return replace(_content(page, answer), validators=validators, url=answer.url)
    except Unreachable as error:
        return Visit(Found.OUTAGE, str(error))
    except Refused as refusal:
        return Visit(Found.FAULT, str(refusal))


def _without_content(page: Page, answer: Response) -> Visit:
    status = answer.status
    if status == 304 and page.validators:
        return Visit(Found.SAME)
    if target := answer.location and addresses.tidied(answer.location):
        if addresses.key(target) == page.key:
            return Visit(Found.FAULT, f"It redirects to {target}, which robots.txt forbids reading.")
        return _redirect(target, Found.MOVED if status in (301, 308) else Found.DIVERTED)
    if status in (404, 410):
        return Visit(Found.GONE, f"There is no page at this address (HTTP {status}).")
    if status in (401, 403):
        return Visit(
            Found.FAULT, f"The site refused (HTTP {status}). It may need a sign-in, or block crawlers."
        )
    if status >= 500 or status in (408, 429):
        wait = answer.headers.get("retry-after", "")
        seconds = int(wait[:6]) if wait.isdecimal() else robots.LONGEST_PAUSE * (status == 429)
        return Visit(Found.OUTAGE, f"The site failed to give this page (HTTP {status}).", wait=seconds)
    return Visit(Found.FAULT, f"The site did not give this page (HTTP {status}).")


def _redirect(target: str, found: Found) -> Visit:
    return Visit(found, f"It redirects to {target}.", links=[target])


def _content(page: Page, answer: Response) -> Visit:
    if page.is_sitemap:
        listed, is_index = read_sitemap(answer.content)
        links = list(filter(None, map(addresses.tidied, listed)))
        if not links:
            return Visit(Found.FAULT, "The sitemap lists no pages.")
        return Visit(Found.LINKS, "A sitemap.", links=links, lists_sitemaps=is_index)
    looks_like_html = answer.content[:200].lstrip().lower().startswith((b"<!doctype html", b"<html"))
    if looks_like_html or (answer.media_type in _HTML and not answer.content.startswith(b"%PDF-")):
        return _web_page(page, answer)
    if "noindex" in robots.directives("", answer.headers.get_list("x-robots-tag")):
        return Visit(Found.UNWANTED, "The file asks not to be indexed (noindex).")
    if not (name := _file_name(answer)):
        return Visit(Found.EMPTY, f"Connect does not read this kind of file ({answer.media_type[:80]}).")
    document = read_file(name, answer.content)
    return Visit(Found.TEXT, document.left_out, document.title, document.text)


def _web_page(page: Page, answer: Response) -> Visit:
    try:
        read = read_web_page(answer.content, answer.url, answer.charset, AGENT)
    except Refused as cause:
        raise Refused(f"The page cannot be read: {cause}") from None
    asked = robots.directives(read.robots, answer.headers.get_list("x-robots-tag"))
    links = [] if "nofollow" in asked else read.links
    target = read.forwards_to and addresses.tidied(read.forwards_to)
    if target and addresses.key(target) != page.key:
        return _redirect(target, Found.MOVED)
    if _NOT_FOUND.fullmatch(read.title):
        return Visit(Found.GONE, "The page says that it was not found.")
    if "noindex" in asked:
        return Visit(Found.UNWANTED, "The page asks not to be indexed (noindex).", links=links)
    if read.needs_javascript:
        return Visit(Found.FAULT, NEEDS_JAVASCRIPT, links=links)
    if not read.text:
        note = "It only links to other pages." if read.is_index else "The page has no text."
        return Visit(Found.EMPTY, note, links=links)
    canonical = read.canonical and addresses.tidied(read.canonical)
    return Visit(Found.TEXT, "", read.title or page.key, read.text, links, canonical=canonical)


def _file_name(answer: Response) -> str:
    """With the suffix by which to read it. Empty if Connect reads nothing of its kind."""
    headers = Message()
    headers["Content-Disposition"] = answer.headers.get("content-disposition", "")
    name = PurePosixPath(tidy(headers.get_filename() or unquote(urlsplit(answer.url).path))).name or "file"
    if PurePosixPath(name).suffix.lower() in SUFFIXES:
        return name
    suffix = ".pdf" if answer.content.startswith(b"%PDF-") else mimetypes.guess_extension(answer.media_type)
    return f"{name}{suffix}" if suffix in SUFFIXES else ""
