"""The doors through which staff change single Facts."""

from django.db import transaction

from connect_site.errors import Refused
from connect_site.workspaces.models import User
from knowledge import disagreements, outline
from knowledge.models import Fact, Source
from knowledge.readers.decoding import tidy
from knowledge.storing import index_fact, lock_knowledge, version_of, withdraw

LONGEST_FACT = 1200  # So that a reply can hold it.


def add(source: Source, text: str, *, by: User | None, heading: str = "") -> Fact:
    fact = Fact(
        workspace=source.workspace, source=source, heading=heading or source.title, text=_checked(text)
    )
    index_fact(fact)
    with transaction.atomic():
        lock_knowledge(source.workspace_id)
        fact.save()
        _record(fact, by)
    return fact


def correct(fact: Fact, text: str, *, by: User | None) -> Fact:
    corrected = Fact(heading=fact.heading, text=_checked(text))
    index_fact(corrected)
    with transaction.atomic():
        lock_knowledge(fact.workspace_id)
        fact.refresh_from_db()
        if fact.retired:
            raise Refused("This Fact has been retired. Add a new one instead.")
        if fact.text != corrected.text:
            for name in ("text", "embedding", "embedding_model", "wordings"):
                setattr(fact, name, getattr(corrected, name))
            fact.version += 1
            fact.save()
            _record(fact, by)
    return fact


@transaction.atomic
def retire(fact: Fact, *, by: User | None) -> None:
    lock_knowledge(fact.workspace_id)
    withdraw(fact, by=by)


@transaction.atomic
def restore(fact: Fact, *, by: User | None) -> None:
    """Undoes a retirement by staff."""
    lock_knowledge(fact.workspace_id)
    fact.refresh_from_db()
    if fact.retired and not fact.vanished:
        fact.retired, fact.version = False, fact.version + 1
        fact.save(update_fields=["retired", "version"])
        _record(fact, by)


def _record(fact: Fact, by: User | None) -> None:
    version_of(fact, by).save()
    disagreements.review([fact])


def _checked(text: str) -> str:
    text = "\n".join(filter(None, map(outline.one_line, tidy(text).split("\n"))))
    if not text:
        raise Refused("A Fact cannot be empty. To take one out of use, retire it.")
    if len(text) > LONGEST_FACT:
        raise Refused(f"A Fact holds at most {LONGEST_FACT:,} characters. Add longer text as a Source.")
    return text
