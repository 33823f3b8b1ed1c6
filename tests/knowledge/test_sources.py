import pytest

from connect_site.errors import Refused
from knowledge import facts, vectors
from knowledge.models import FactVersion, Source
from knowledge.sources import add_answer, add_file, add_text, revise

HIRE, LESSONS, DOGS = "Hire lasts 3 hours.", "Lessons run daily.", "Dogs are welcome."


@pytest.fixture
def source(workspace):
    return add_text(workspace, "Visiting", f"{HIRE} {LESSONS}")


def live(source):
    return sorted(source.facts.filter(retired=False).values_list("text", flat=True))


def test_typed_text_gives_facts_that_each_have_a_version_and_a_place(source):
    fact = source.facts.get(text=LESSONS)
    assert source.text[fact.start : fact.end] == LESSONS
    assert list(fact.versions.values_list("number", "text")) == [(1, LESSONS)]


def test_an_answer_is_one_fact_with_its_question(workspace):
    source = add_answer(workspace, "Can dogs come?", "Yes.\n\nKeep them on a lead.")
    assert (source.title, live(source)) == ("Can dogs come?", ["Can dogs come?\nYes.\nKeep them on a lead."])


@pytest.mark.parametrize(
    ("title", "text"), [(" ", HIRE), ("x" * 501, HIRE), ("Hire", "\x00 "), ("Hire", "# Only")]
)
def test_text_that_states_nothing_or_has_no_fit_title_is_refused(workspace, title, text):
    with pytest.raises(Refused):
        add_text(workspace, title, text)
    assert not Source.objects.exists()


def test_a_question_without_an_answer_is_refused(workspace):
    with pytest.raises(Refused, match="both"):
        add_answer(workspace, "Can dogs come?", " ")


def test_revising_embeds_only_what_is_new_and_retires_what_went(source, monkeypatch):
    embedded, embed = [], vectors.embed_for_search
    monkeypatch.setattr(vectors, "embed_for_search", lambda texts: embedded.extend(texts) or embed(texts))
    kept = source.facts.get(text=LESSONS)
    revise(source, title="Visiting", text=f"{DOGS} {LESSONS}")
    kept.refresh_from_db()
    assert embedded == [f"Visiting\n{DOGS}"]
    assert live(source) == [DOGS, LESSONS]
    assert source.text[kept.start : kept.end] == LESSONS
    assert FactVersion.objects.get(text=HIRE).fact.retired


def test_a_new_title_reaches_the_same_facts(source):
    before = set(source.facts.all())
    revise(source, title="Boathouse", text=source.text)
    assert set(source.facts.filter(heading="Boathouse", retired=False)) == before


def test_a_fact_comes_back_with_its_text(source):
    revise(source, title="Visiting", text=LESSONS)
    revise(source, title="Visiting", text=f"{LESSONS} {HIRE}")
    assert (live(source), source.facts.count()) == ([HIRE, LESSONS], 2)


def test_what_staff_did_survives_a_revision(source, staff):
    facts.correct(source.facts.get(text=HIRE), "Hire lasts 4 hours.", by=staff)
    facts.retire(source.facts.get(text=LESSONS), by=staff)
    facts.add(source, DOGS, by=staff)
    for text in (
        f"{LESSONS} {HIRE} Bring a hat.",
        "Bring a hat.",
        f"Bring a hat. Hire lasts 4 hours. {LESSONS}",
    ):
        revise(source, title="Visiting", text=text)
        assert live(source) == ["Bring a hat.", DOGS, "Hire lasts 4 hours."]


def test_the_same_file_name_is_a_re_import_that_stays_internal(workspace, other_workspace):
    first = add_file(workspace, "notes.md", HIRE.encode(), internal=True)
    theirs = add_file(other_workspace, "notes.md", LESSONS.encode())
    again = add_file(workspace, "notes.md", DOGS.encode())
    assert (again, again.internal, live(again), live(theirs)) == (first, True, [DOGS], [LESSONS])


def test_a_failed_re_import_keeps_the_last_good_facts(workspace):
    source = add_file(workspace, "notes.md", HIRE.encode())
    with pytest.raises(Refused, match=r"notes\.md"):
        add_file(workspace, "notes.md", b"# Nothing but a heading")
    assert live(source) == [HIRE]
