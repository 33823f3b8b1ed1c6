"""The doors through which Sources are added and changed."""

from typing import Any

from django.db import transaction

from connect_site.errors import Refused
from connect_site.workspaces.models import Workspace
from knowledge import disagreements, outline
from knowledge.derivation import derive
from knowledge.derivation.statement import Statement
from knowledge.models import Source
from knowledge.readers import LARGEST_FILE, read_file
from knowledge.readers.decoding import tidy
from knowledge.readers.plain import read_plain
from knowledge.storing import Changes, lock_knowledge, store, to_embed
from knowledge.vectors import Vectors, embedded

LONGEST_TITLE = 500
_CONTENT = ("kind", "title", "file_name", "url", "text", "left_out", "problem")


def add_text(workspace: Workspace, title: str, text: str, **use: Any) -> Source:
    """`use` is any of `Use.USE`."""
    return revise(Source(workspace=workspace, **use), title=title, text=text)


def add_answer(workspace: Workspace, question: str, answer: str, **use: Any) -> Source:
    question, answer = outline.one_line(tidy(question)), _typed(answer)
    if not question or not answer:
        raise Refused("Give both the question and its answer.")
    source = Source(workspace=workspace, kind=Source.Kind.ANSWER, **use)
    return save(source, question, outline.pair(question, answer))


def add_file(workspace: Workspace, name: str, content: bytes, **use: Any) -> Source:
    """Imports a file while the caller waits. `imports.add` does so in the background."""
    name = file_name(name)
    document = read_file(name, content)
    source = for_file(workspace, name)
    source.left_out = document.left_out
    return save(source, document.title, document.text, **chosen(use))


def for_file(workspace: Workspace, name: str) -> Source:
    """A name that the workspace already has is a re-import."""
    source = Source.within(workspace).filter(file_name=name).first()
    return source or Source(workspace=workspace, kind=Source.Kind.FILE, file_name=name)


def chosen(use: dict[str, Any]) -> dict[str, Any]:
    """Without what was left blank, so that a re-import lifts none of its Source's limits."""
    return {field: value for field, value in use.items() if value}


def file_name(name: str) -> str:
    name = outline.one_line(tidy(name))
    if len(name) > LONGEST_TITLE:
        raise Refused(f"{name[:40]}… has a name of over {LONGEST_TITLE} characters. Rename it.")
    return name


def revise(source: Source, *, title: str, text: str, **use: Any) -> Source:
    """Saves the Source as somebody typed it."""
    title = outline.one_line(tidy(title))
    if not title or len(title) > LONGEST_TITLE:
        raise Refused(f"Give the Source a title of at most {LONGEST_TITLE} characters.")
    return save(source, title, _typed(text), **use)


def save(source: Source, title: str, text: str, **use: Any) -> Source:
    """Saves the Source with this outline and derives its Facts again, keeping what staff did to them."""
    statements = statements_of(source, title, text)
    swap_in(source, title, text, statements, embedded(to_embed(source, statements)), **use)
    return source


def statements_of(source: Source, title: str, text: str) -> list[Statement]:
    title = title[:LONGEST_TITLE]
    # An answer's title is its question, which the Fact already holds.
    statements = derive("" if f"Q: {title}" in text[: LONGEST_TITLE + 3] else title, text)
    if not statements:
        raise Refused(f"{source.file_name or title} states nothing. Add some text below its headings.")
    return statements


@transaction.atomic
def swap_in(
    source: Source, title: str, text: str, statements: list[Statement], vectors: Vectors, **use: Any
) -> Changes:
    """Of a stored Source's use, only `use` is written: it may have been made internal since it was read."""
    lock_knowledge(source.workspace_id)
    namesakes = Source.within(source.workspace).filter(file_name=source.file_name).exclude(pk=source.pk)
    if source.file_name and namesakes.exists():
        raise Refused(f"{source.file_name} was imported by someone else just now. Try again to replace it.")
    before = None if source._state.adding else _reach(source)
    if before is None and not source._state.adding:
        raise Refused(f"The Source “{source}” was deleted meanwhile.")
    source.title, source.text, source.problem = title[:LONGEST_TITLE], text, ""
    for field, value in use.items():
        setattr(source, field, value)
    source.save(update_fields=None if source._state.adding else [*_CONTENT, *use])
    changes = store(source, statements, vectors)
    disagreements.review(
        changes.facts if before is None or before == _reach(source) else list(source.facts.all())
    )
    # Only a person can say whether a correction still holds, and replies wait until one has.
    disagreements.flag(source.workspace, changes.rivals)
    return changes


@transaction.atomic
def set_use(source: Source, **use: Any) -> None:
    lock_knowledge(source.workspace_id)
    before = _reach(source)
    for field, value in use.items():
        setattr(source, field, value)
    source.save(update_fields=use)
    if before != _reach(source):
        disagreements.review(list(source.facts.filter(retired=False)))


def _reach(source: Source) -> tuple[Any, ...] | None:
    """What, as stored, settles whose Facts this Source's can disagree with."""
    return Source.objects.filter(pk=source.pk).values_list("mailboxes", "ends_on").first()


def _typed(text: str) -> str:
    if len(text) > LARGEST_FILE:
        raise Refused("The text is too long for one Source. Split it into several.")
    return read_plain(tidy(text))
