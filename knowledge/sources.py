"""The doors through which Sources are added and changed."""

from django.db import transaction

from connect_site.errors import Refused
from connect_site.workspaces.models import Workspace
from knowledge import conflicts, outline
from knowledge.derivation import derive
from knowledge.models import Source
from knowledge.readers import LARGEST_FILE, read_file
from knowledge.readers.decoding import tidy
from knowledge.readers.plain import read_plain
from knowledge.storing import embed_new, lock_knowledge, store

LONGEST_TITLE = 500


def add_text(
    workspace: Workspace, title: str, text: str, *, internal: bool = False, prices_may_be_quoted: bool = False
) -> Source:
    source = Source(workspace=workspace, internal=internal, prices_may_be_quoted=prices_may_be_quoted)
    return revise(source, title=title, text=text)


def add_answer(
    workspace: Workspace,
    question: str,
    answer: str,
    *,
    internal: bool = False,
    prices_may_be_quoted: bool = False,
) -> Source:
    question, answer = outline.one_line(tidy(question)), _typed(answer)
    if not question or not answer:
        raise Refused("Give both the question and its answer.")
    source = Source(
        workspace=workspace,
        kind=Source.Kind.ANSWER,
        internal=internal,
        prices_may_be_quoted=prices_may_be_quoted,
    )
    return _save(source, question[:LONGEST_TITLE], outline.pair(question, answer))


def add_file(
    workspace: Workspace,
    name: str,
    content: bytes,
    *,
    internal: bool = False,
    prices_may_be_quoted: bool = False,
) -> Source:
    """A name that the workspace already has is a re-import, which never makes an internal Source public."""
    name = tidy(name).strip()
    if len(name) > LONGEST_TITLE:
        raise Refused(f"{name[:40]}… has a name of over {LONGEST_TITLE} characters. Rename it.")
    document = read_file(name, content)
    source = Source.within(workspace).filter(file_name=name).first()
    source = source or Source(workspace=workspace, kind=Source.Kind.FILE, file_name=name)
    source.internal |= internal
    source.prices_may_be_quoted = prices_may_be_quoted
    return _save(source, document.title[:LONGEST_TITLE], document.text)


def revise(source: Source, *, title: str, text: str) -> Source:
    """Saves the Source and derives its Facts again, keeping what staff did to them."""
    title = outline.one_line(tidy(title))
    if not title or len(title) > LONGEST_TITLE:
        raise Refused(f"Give the Source a title of at most {LONGEST_TITLE} characters.")
    return _save(source, title, _typed(text))


def _typed(text: str) -> str:
    if len(text) > LARGEST_FILE:
        raise Refused("The text is too long for one Source. Split it into several.")
    return read_plain(tidy(text))


def _save(source: Source, title: str, text: str) -> Source:
    # An answer's title is its question, which the Fact already holds.
    statements = derive("" if f"Q: {title}" in text[: LONGEST_TITLE + 3] else title, text)
    if not statements:
        raise Refused(f"{source.file_name or title} states nothing. Add some text below its headings.")
    vectors = embed_new(source, statements)
    with transaction.atomic():
        lock_knowledge(source.workspace_id)
        namesakes = Source.within(source.workspace).filter(file_name=source.file_name).exclude(pk=source.pk)
        if source.file_name and namesakes.exists():
            raise Refused(
                f"{source.file_name} was imported by someone else just now. Try again to replace it."
            )
        source.title, source.text = title, text
        source.save()
        conflicts.review(store(source, statements, vectors))
    return source
