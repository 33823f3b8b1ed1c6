"""A file becomes a Source in steps: read, embed what is new, and swap it in whole."""

import logging
from typing import Any
from uuid import UUID, uuid4

import numpy as np
from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F, QuerySet

from connect_site.ai.encoders import embed_for_search, search_model
from connect_site.errors import Refused
from connect_site.runtime.tasks import queue
from connect_site.workspaces.models import User, Workspace
from knowledge import restoring, sources
from knowledge.derivation.statement import Statement
from knowledge.models import Import, Source, Staged, Upload
from knowledge.readers import LARGEST_FILE, Document, read_file
from knowledge.readers.archives import is_archive, unpack
from knowledge.readers.decoding import decode
from knowledge.storing import to_embed
from knowledge.vectors import Embedding, Vectors, embedded

logger = logging.getLogger(__name__)

WORK = "knowledge.background.work_a_slice"
MOST_ATTEMPTS = 3
EMBEDDED_AT_ONCE = 128  # About a second's work, which is the longest that a new mail waits for it.


@transaction.atomic
def add(
    workspace: Workspace,
    name: str,
    content: bytes | Refused,
    *,
    by: User | None = None,
    batch: UUID | None = None,
    replacing: Source | None = None,
    may_replace: bool = True,
    **use: Any,
) -> Import:
    """Queues a file or a zip of them. One that is refused is listed with the cause, like any other."""
    job = Import(workspace=workspace, batch=batch or uuid4(), by=by, source=replacing, **use)
    job.may_replace = may_replace
    try:
        job.name = sources.file_name(name)
        if isinstance(content, Refused):
            raise content
        if len(content) > LARGEST_FILE:
            raise too_large(job.name)
    except Refused as refusal:
        job.name, job.state, job.outcome = job.name or "A file", Import.State.FAILED, str(refusal)
        job.save()
        return job
    return start(job, content)


@transaction.atomic
def start(job: Import, content: bytes) -> Import:
    job.save()
    Upload.objects.create(job=job, content=content)
    if not due().filter(workspace=job.workspace_id).exclude(pk=job.pk).exists():  # Or one is awake already.
        queue(WORK)
    return job


def too_large(name: str) -> Refused:
    return Refused(f"{name} is over {LARGEST_FILE // 2**20} MB. Split it into smaller files.")


def cancel(jobs: QuerySet[Import]) -> None:
    """Nothing of an unfinished import has reached its Source."""
    for job in jobs.filter(state__in=Import.UNFINISHED).only("pk"):
        _end(job, Import.State.FAILED, "Cancelled.")


def due() -> QuerySet[Import]:
    return (
        Import.objects.filter(state__in=Import.UNFINISHED)
        .select_related("workspace")
        .defer("text")
        .order_by("created_at")
    )


def step(job: Import) -> None:
    try:
        if job.attempts >= MOST_ATTEMPTS:
            raise Refused(f"The import of {job.name} was cut short {MOST_ATTEMPTS} times. Try smaller files.")
        _row(job).update(attempts=F("attempts") + 1)
        if job.state == Import.State.WAITING:
            _unpack(job) if is_archive(job.name) else _read(job)
        elif job.embedded < job.to_embed:
            _embed(job)
        else:
            _finish(job)
    except (OperationalError, InterfaceError):
        raise  # The database is away, and the step will be taken again.
    except Refused as refusal:
        _fail(job, str(refusal))
    except Exception as error:
        if _row(job).exists():  # Or it was cancelled under our hands.
            logger.exception("Import %s raised", job.pk)
            _fail(
                job, f"Connect hit an error ({type(error).__name__}) in {job.name}. Its log has the details."
            )


@transaction.atomic
def _unpack(job: Import) -> None:
    """A member is named by its path, so next month's zip replaces this one's whatever it is called."""
    if job.source:
        raise Refused(f"{job.name} is a zip, and a Source is replaced by one file. Import it as new files.")
    for name, content in unpack(job.name, bytes(job.upload.content)):
        add(job.workspace, name, content, by=job.by, batch=job.batch, may_replace=job.may_replace, **job.use)
    if not _row(job).delete()[0]:
        transaction.set_rollback(True)


def _read(job: Import) -> None:
    source, content = _source(job), bytes(job.upload.content)
    document = Document(job.title, decode(content)) if job.restores else read_file(job.name, content)
    statements = _statements(job, source, document.title, document.text)
    new = to_embed(source, statements)
    job.title, job.text, job.outcome = (
        document.title[: sources.LONGEST_TITLE],
        document.text,
        document.left_out,
    )
    if len(new) < EMBEDDED_AT_ONCE:  # Most files, for which staging would cost half as much as embedding.
        _swap_in(job, source, statements, embedded(new))
        return
    read = {"title": job.title, "text": job.text, "outcome": job.outcome, "to_embed": len(new)}
    with transaction.atomic():
        if _row(job).update(state=Import.State.LEARNING, attempts=0, **read):
            starts = range(0, len(new), EMBEDDED_AT_ONCE)
            staged = (Staged(job=job, number=n, statements=new[n : n + EMBEDDED_AT_ONCE]) for n in starts)
            Staged.objects.bulk_create(staged, 10)
            Upload.objects.filter(job=job).delete()


def _embed(job: Import) -> None:
    staged = job.staged.get(number=job.embedded)
    staged.vectors = embed_for_search(staged.statements).astype("<f4").tobytes()
    staged.embedding_model = search_model()
    with transaction.atomic():
        if _row(job).update(embedded=job.embedded + len(staged.statements), attempts=0):
            staged.save(update_fields=["vectors", "embedding_model"])


def _finish(job: Import) -> None:
    source = _source(job)
    statements = _statements(job, source, job.title, job.text)
    vectors: Vectors = {}
    for texts, stored, model in job.staged.values_list("statements", "vectors", "embedding_model"):
        rows = np.frombuffer(stored, "<f4").reshape(len(texts), -1)
        vectors.update({text: Embedding(row, model) for text, row in zip(texts, rows, strict=True)})
    _swap_in(job, source, statements, vectors)


@transaction.atomic
def _swap_in(job: Import, source: Source, statements: list[Statement], vectors: Vectors) -> None:
    if not _row(job).update(to_embed=len(vectors), embedded=len(vectors)):  # Which locks it too.
        return
    source.left_out = job.outcome
    use = job.use if job.restores else sources.chosen(job.use)
    changes = sources.swap_in(source, job.title, job.text, statements, vectors, **use)
    remarks = restoring.finish(source, job) if job.restores else [job.outcome]
    _end(job, Import.State.DONE, " ".join([f"{changes}.", *remarks]).strip(), source=source)


def _source(job: Import) -> Source:
    if job.restores:
        return restoring.source_for(job)
    if job.source_id:
        source = Source.objects.get(pk=job.source_id)
        if source.file_name.rpartition("/")[2] == job.name:
            return source  # With its folders, by which the next import of them finds it.
        if other := Source.within(job.workspace).filter(file_name=job.name).exclude(pk=source.pk).first():
            raise Refused(f"The Source “{other}” came from a file named {job.name}. Rename this file.")
        source.kind, source.file_name = Source.Kind.FILE, job.name
        return source
    source = sources.for_file(job.workspace, job.name)
    if _twins(job).exists():
        raise Refused(f"{job.name} is the name of two of these files. Rename this one, and import it again.")
    if not (job.may_replace or source._state.adding):
        raise Refused(
            f"The Source “{source}” came from a file named {job.name}. "
            "Import it again with “Replace Sources of the same name” ticked, or rename this file."
        )
    return source


def _twins(job: Import) -> QuerySet[Import]:
    """Files of its name that were given with it, and are in. It is no new version of those."""
    return Import.within(job.workspace).filter(batch=job.batch, name=job.name, state=Import.State.DONE)


def _statements(job: Import, source: Source, title: str, text: str) -> list[Statement]:
    """A web page that was gone when it was exported keeps its text, and states nothing."""
    return [] if job.restores and job.restores["gone"] else sources.statements_of(source, title, text)


@transaction.atomic
def _fail(job: Import, cause: str) -> None:
    kept = Source.objects.filter(workspace=job.workspace_id)
    kept = kept.filter(pk=job.source_id) if job.source_id else kept.filter(file_name=job.name)
    if job.may_replace and _row(job).exists() and not _twins(job).exists() and kept.update(problem=cause):
        cause += " Its last good version is still in use."
    _end(job, Import.State.FAILED, cause)


@transaction.atomic(savepoint=False)
def _end(job: Import, state: Import.State, outcome: str, **fields: Source) -> None:
    _row(job).update(state=state, outcome=outcome, text="", restores=None, **fields)
    Upload.objects.filter(job=job).delete()
    Staged.objects.filter(job=job).delete()


def _row(job: Import) -> QuerySet[Import]:
    """Empty once the import has been cancelled."""
    return Import.objects.filter(pk=job.pk, state__in=Import.UNFINISHED)
