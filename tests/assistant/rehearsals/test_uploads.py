import gzip
import tracemalloc

import pytest
from django.utils import timezone

from assistant.models import Chunk, Rehearsal
from assistant.rehearsals import runs, uploads
from connect_site.errors import Refused
from mail import files
from tests.support.desk import fresh
from tests.support.mailroom import eml
from tests.support.rehearsing import SEPARATOR, mbox, upload, work


def away(subject, size=0):
    """A filter drops it, so it costs no agent."""
    raw = eml("From Monday I am away.", subject=subject, Auto_Submitted="auto-replied")
    return raw.ljust(size)


def subjects(rehearsal):
    return list(rehearsal.mails.order_by("number").values_list("subject", flat=True))


def test_files_of_both_kinds_are_split_wherever_a_chunk_or_a_piece_ends(workspace):
    # The second separator lies across two chunks, and the third file starts just before a piece ends.
    first = mbox(away("1", uploads.CHUNK - len(SEPARATOR) - 12), away("2"))
    second = eml("Away.", subject="3", Auto_Submitted="auto-replied", attach=("a", "a/b", b"x" * 2_900_000))
    second = second.ljust(uploads.PIECE - len(first) - 3)
    rehearsal = work(
        upload(workspace, {"a.mbox": first, "b.eml": second, "Sent": mbox(away("4"), away("5"))})
    )
    assert subjects(rehearsal) == ["1", "2", "3", "4", "5"]
    assert rehearsal.mails.get(subject="5").text == "From Monday I am away."


def test_one_enormous_line_is_passed_in_bounded_memory_and_the_next_mail_is_found(workspace, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 2**19)
    monkeypatch.setattr("mail.reading.reader.MAX_BYTES", 2**19)
    work(upload(workspace, mbox(away("Warms the caches"))))
    rehearsal = upload(workspace, mbox(away("Huge") + b"x" * 2**24, away("Next")))
    tracemalloc.start()
    try:
        rehearsal, (_, peak) = work(rehearsal), tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert subjects(rehearsal) == ["Huge", "Next"]
    assert "the most that Connect reads" in rehearsal.mails.get(subject="Huge").reason
    assert peak < 2**23


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\n \n", "is empty"),
        (b"%PDF-1.7\n\x00\xff", "holds no mail"),
        (b"Date: Monday\nSubject: My notes\n", "holds no mail"),
        (b"From our shop to your door.\n", "holds no mail"),
        (gzip.compress(mbox(away("1"))), "is a zip or another archive"),
        (b"!BDN\x00\x00", "is an Outlook or Office file"),
        (mbox(away("1")).decode().encode("utf-16"), "has been saved again as UTF-16"),
        (mbox(away("1"), away("2"))[3:], "does not start with a “From ” line"),
    ],
    ids=range(9),
)
def test_an_empty_or_wrong_file_is_refused_by_name_and_nothing_of_it_is_kept(workspace, content, cause):
    with pytest.raises(Refused, match=f"^wrong {cause}"):
        upload(workspace, {"good.eml": away("1"), "wrong": content})
    assert not Chunk.objects.exists()
    assert not Rehearsal.objects.filter(state__in=Rehearsal.UNFINISHED).exists()


@pytest.mark.parametrize(
    ("sizes", "cause"), [([], "Choose an mbox"), ([2**31, 1], "over 2 GB"), ([1] * 2001, "over 2,000 files")]
)
def test_the_limits_are_checked_before_a_byte_is_sent(workspace, sizes, cause):
    with pytest.raises(Refused, match=cause):
        runs.expect_files(workspace, [("old.mbox", size) for size in sizes])


def test_a_piece_sent_twice_counts_once_and_a_missing_one_ends_the_upload(workspace):
    piece = mbox(away("1")).ljust(uploads.PIECE)
    rehearsal = runs.expect_files(workspace, [("old.mbox", 3 * uploads.PIECE)])
    runs.receive(rehearsal, 0, piece)
    runs.receive(rehearsal, 0, piece)
    assert fresh(rehearsal).received == uploads.PIECE
    with pytest.raises(Refused, match="went missing"):
        runs.receive(rehearsal, 2 * uploads.PIECE, piece)
    assert not Chunk.objects.exists()


def test_an_abandoned_upload_is_ended_which_lets_another_start(workspace):
    rehearsal = runs.expect_files(workspace, [("old.mbox", 2 * uploads.PIECE)])
    runs.receive(rehearsal, 0, mbox(away("1")).ljust(uploads.PIECE))
    runs.tidy()
    with pytest.raises(Refused, match="Another rehearsal is under way"):
        upload(workspace, mbox(away("2")))
    Rehearsal.objects.update(received_at=timezone.now() - runs.ABANDONED_AFTER)
    runs.tidy()
    assert "broke off" in fresh(rehearsal).why_stopped
    assert not Chunk.objects.exists()
    assert upload(workspace, mbox(away("2"))).state == "running"


def test_what_a_cancel_that_was_cut_short_left_is_swept_up(workspace, other_workspace):
    cancelled, running = upload(workspace, mbox(away("1"))), upload(other_workspace, mbox(away("1")))
    runs.unfinished(cancelled).update(state="cancelled")
    runs.tidy()
    assert [chunk.rehearsal for chunk in Chunk.objects.all()] == [running]
