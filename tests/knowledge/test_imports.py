import io
import zipfile
from datetime import timedelta
from uuid import uuid4

import pytest

from knowledge import background, facts, imports, sources
from knowledge.models import Disagreement, Fact, Import, Source, Staged, Upload
from mail.models import Mailbox
from tests.knowledge.readers.making import workbook
from tests.support.desk import ANSWER, fresh, hold_codes

HIRE = "Kayak hire lasts 3 hours from the time that you collect it."
LESSONS, DOGS = "Lessons run daily in summer.", "Dogs are welcome on the beach."


def document(*sentences):
    return "\n\n".join(["# Visiting", *sentences]).encode()


def zipped(**files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name.replace("_", "."), text)
    return content.getvalue()


def imported(workspace, content, name="visit.md", **options):
    job = imports.add(workspace, name, content, **options)
    while background.work_for(workspace.pk):
        pass
    return Import.objects.filter(pk=job.pk).first()


def live():
    return sorted(Fact.objects.filter(retired=False).values_list("text", flat=True))


def test_nothing_of_an_import_is_in_use_until_all_of_it_is(workspace, monkeypatch):
    monkeypatch.setattr(imports, "EMBEDDED_AT_ONCE", 1)
    imported(workspace, document(HIRE))
    job, progress = imports.add(workspace, "visit.md", document(LESSONS, DOGS)), []
    while not (job := fresh(job)).finished:
        assert live() == [HIRE]
        progress.append(job.embedded)
        imports.step(job)
    assert progress == [0, 0, 1, 2]
    assert live() == [DOGS, LESSONS]
    assert job.outcome == "Facts: 2 new, 1 retired."
    assert not Upload.objects.exists()
    assert not Staged.objects.exists()


def test_a_reimport_embeds_what_changed_versions_it_and_keeps_corrections(workspace, staff):
    imported(workspace, document(HIRE, LESSONS, DOGS))
    hire = Fact.objects.get(text=HIRE)
    facts.correct(Fact.objects.get(text=DOGS), "Dogs are welcome on a lead.", by=staff)
    job = imported(workspace, document(HIRE.replace("3", "4"), LESSONS, DOGS))
    assert (job.to_embed, job.outcome) == (1, "Facts: 1 changed, 2 unchanged.")
    assert [version.text for version in hire.versions.order_by("number")] == [HIRE, HIRE.replace("3", "4")]
    assert live() == ["Dogs are welcome on a lead.", HIRE.replace("3", "4"), LESSONS]
    assert list(fresh(hire).embedding) != list(hire.embedding)


def test_a_correction_whose_sentence_is_reworded_is_listed_against_the_new_words(workspace, staff):
    imported(workspace, document("The car park closes at 8pm on weekdays.", DOGS))
    ours, theirs = "Cars must leave by 9pm on weekdays.", "The car park shuts at 10pm on weekdays."
    facts.correct(Fact.objects.get(text__contains="8pm"), ours, by=staff)
    assert "Check 1 that staff corrected" in imported(workspace, document(theirs, DOGS)).outcome
    assert imported(workspace, document(theirs, DOGS)).outcome == "Facts: 2 unchanged."
    assert set(Disagreement.objects.values_list("first__text", "second__text").get()) == {ours, theirs}


def test_a_source_replaced_from_its_page_is_still_found_by_its_folders_next_import(workspace):
    source = imported(workspace, document(HIRE), "help/visit.md").source
    imported(workspace, document(DOGS), "visit.md", replacing=source)
    imported(workspace, document(LESSONS), "help/visit.md")
    assert live() == [LESSONS]


def test_a_failed_reimport_keeps_the_last_good_version_and_says_so(workspace):
    imported(workspace, document(HIRE))
    job = imported(workspace, b"")
    assert job.state == "failed"
    assert "empty" in job.outcome
    assert job.outcome.endswith("Its last good version is still in use.")
    assert live() == [HIRE]
    assert "empty" in Source.objects.get().problem
    imported(workspace, document(HIRE))
    assert Source.objects.get().problem == ""


def test_a_namesake_is_replaced_only_when_that_is_asked_for(workspace):
    imported(workspace, document(HIRE), internal=True)
    assert (
        "Replace Sources of the same name" in imported(workspace, document(DOGS), may_replace=False).outcome
    )
    assert (live(), Source.objects.get().problem) == ([HIRE], "")
    imported(workspace, document(DOGS))
    assert (live(), Source.objects.get().internal) == ([DOGS], True)


def test_a_source_that_is_made_internal_during_its_reimport_stays_so(workspace, monkeypatch):
    monkeypatch.setattr(imports, "EMBEDDED_AT_ONCE", 1)
    source = imported(workspace, document(HIRE), prices_may_be_quoted=True).source
    job, derive = imports.add(workspace, "visit.md", document(DOGS)), sources.derive
    for _ in range(2):
        imports.step(fresh(job))

    def while_staff_change_it(*args):
        sources.set_use(source, internal=True, prices_may_be_quoted=False)
        return derive(*args)

    monkeypatch.setattr(sources, "derive", while_staff_change_it)
    imports.step(fresh(job))
    assert (live(), fresh(source).internal, fresh(source).prices_may_be_quoted) == ([DOGS], True, False)


def test_of_two_files_of_one_name_given_together_neither_replaces_the_other(workspace):
    batch = uuid4()
    imported(workspace, document(HIRE), batch=batch)
    assert "the name of two of these files" in imported(workspace, document(DOGS), batch=batch).outcome
    assert (live(), Source.objects.get().problem) == ([HIRE], "")


def test_a_source_cannot_take_the_file_name_of_another(workspace):
    imported(workspace, document(HIRE))
    job = imported(workspace, document(DOGS), replacing=sources.add_text(workspace, "Lessons", LESSONS))
    assert "“Visiting” came from a file named visit.md. Rename this file." in job.outcome


def test_the_rest_of_a_zip_goes_on_past_a_bad_file(workspace):
    imported(workspace, zipped(a_md=HIRE, b_txt="", c_exe="MZ", d_TXT=DOGS), "help.zip", internal=True)
    states = dict(Import.objects.values_list("name", "state"))
    assert states == {"a.md": "done", "b.txt": "failed", "c.exe": "failed", "d.TXT": "done"}
    assert set(Source.objects.values_list("internal", flat=True)) == {True}


def test_an_import_gives_way_to_waiting_mail_and_is_taken_up_again(desk):
    job, message = imports.add(desk.workspace, "visit.md", document(HIRE)), desk.take()
    desk.run()  # The import's task is the first in the queue.
    assert (fresh(message).state, fresh(job).state) == ("answered_automatically", "waiting")
    background.sweep()
    desk.run()
    assert fresh(job).state == "done"


def test_another_workspaces_flood_slows_an_import_and_does_not_stop_it(desk, other_workspace):
    jobs = [imports.add(other_workspace, f"{n}.md", document(text)) for n, text in enumerate([HIRE, DOGS])]
    desk.take()
    assert background.work_for(other_workspace.pk)
    assert fresh(jobs[1]).state == "waiting"
    while background.work_for(other_workspace.pk):
        pass
    assert [fresh(job).state for job in jobs] == ["done", "done"]


def test_a_file_that_keeps_killing_its_worker_is_given_up(workspace, monkeypatch):
    def die(*args):
        raise SystemExit

    monkeypatch.setattr(imports, "read_file", die)
    job = imports.add(workspace, "visit.md", document(HIRE))
    for _ in range(imports.MOST_ATTEMPTS):
        with pytest.raises(SystemExit):
            background.work_for(workspace.pk)
    background.work_for(workspace.pk)
    assert "cut short 3 times" in fresh(job).outcome


def test_a_cancelled_import_leaves_nothing_even_if_a_step_was_under_way(workspace, monkeypatch):
    monkeypatch.setattr(imports, "EMBEDDED_AT_ONCE", 1)
    job = imports.add(workspace, "visit.md", document(HIRE))
    for _ in range(2):
        imports.step(fresh(job))
    in_hand = fresh(job)
    imports.cancel(Import.objects.all())
    imports.step(in_hand)
    assert (fresh(job).outcome, Source.objects.count(), Staged.objects.count()) == ("Cancelled.", 0, 0)


@pytest.mark.parametrize("limit", ["mailboxes", "ends_on"])
def test_a_source_answers_only_for_its_mailboxes_and_until_its_last_day(desk, limit):
    trade = Mailbox.objects.create(workspace=desk.workspace, address="trade@tern.example", connected=False)
    today = desk.workspace.today()
    within, beyond = {"mailboxes": ([desk.mailbox.pk], [trade.pk]), "ends_on": (today, today - timedelta(1))}[
        limit
    ]
    sources.set_use(desk.source, **{limit: within})
    assert desk.mail().state == "answered_automatically"
    sources.set_use(desk.source, **{limit: beyond})
    message = desk.mail(sender="bo@post.example")
    assert "low_confidence" in hold_codes(message)
    assert ANSWER not in message.drafts.get().latest().text


def test_a_reply_that_is_about_to_leave_is_held_when_its_source_has_ended(desk):
    message = desk.take()
    desk.run(most=1)
    sources.set_use(desk.source, ends_on=desk.workspace.today() - timedelta(1))
    desk.run()
    assert (fresh(message).code, desk.sent) == ("fact_changed", [])


def test_what_a_reader_left_out_is_said_with_the_import_and_its_source(workspace):
    def hide(sheet):
        sheet.row_dimensions[3].hidden = True

    sheet = workbook(["Kayak", "Seats"], ["Tern", 1], ["Auk", 2], change=hide)
    job = imported(workspace, sheet, "range.xlsx")
    assert job.source.left_out.startswith("Hidden")
    assert job.outcome == f"Facts: 1 new. {job.source.left_out}"
