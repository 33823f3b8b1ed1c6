import csv
import io
import zipfile
from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st

from connect_site.sheets import read_sheet, write_sheet
from knowledge import background, disagreements, facts, imports, sources
from knowledge.models import Disagreement, Fact, Import, Page, Site, Source
from knowledge.web import addresses, pages
from mail.models import Contact, Mailbox
from memory.models import Memory, Tier
from tests.support.desk import ANSWER
from tests.support.visiting import as_user, words

FORMULA = '=HYPERLINK("http://evil.example") is what staff typed.'


def upload(user, **files):
    client = as_user(user)
    given = [SimpleUploadedFile(name.replace("_", "."), content) for name, content in files.items()]
    form = {"files": given, "batch": "1" * 32, "prices_may_be_quoted": "on"}
    assert client.post(reverse("import"), form).status_code == 302
    while job := imports.due().first():
        imports.step(job)
    return words(client.get(reverse("import")), "//*[@id='imports']")


def exported(manager):
    return b"".join(as_user(manager).get(reverse("export")).streaming_content)


def files_in(export):
    archive = zipfile.ZipFile(io.BytesIO(export))
    return {name: archive.read(name) for name in archive.namelist()}


def packed(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def everything(workspace):
    limited = {
        source.title: [Mailbox.objects.get(pk=pk, workspace=workspace).address for pk in source.mailboxes]
        for source in Source.within(workspace)
    }
    tables = (
        (Source, "title kind file_name url text internal prices_may_be_quoted ends_on page__site__url"),
        (Fact, "source__title heading text derived_text retired start end"),
        (Disagreement, "settled"),
        (Site, "url reach page_limit refresh_days internal"),
        (Memory, "tier channel mailbox__address contact__address key text tags"),
    )
    rows = (model.within(workspace).values_list(*fields.split()) for model, fields in tables)
    return [limited, *(sorted(table, key=str) for table in rows)]


@pytest.fixture
def learned(desk, staff):
    workspace = desk.workspace
    facts.correct(Fact.objects.get(text=ANSWER), "Paddles have a 5-year warranty.", by=staff)
    facts.retire(Fact.objects.get(text="Delivery costs £12."), by=staff)
    facts.add(desk.source, FORMULA, by=staff)
    sources.add_answer(workspace, "Can I bring a dog?", "Yes, on a lead.", internal=True)
    use = {"mailboxes": [desk.mailbox.pk], "ends_on": date(2040, 1, 2), "prices_may_be_quoted": True}
    sources.add_file(workspace, "range.csv", b"Kayak;Price (GBP)\nTern;400\nAuk;550", **use)
    sources.add_text(workspace, "Returns", "You can return an unused kayak within 14 days of delivery.")
    disagreements.settle(Disagreement.objects.get(), keep=None, by=staff)
    site = Site.objects.create(
        workspace=workspace, url="https://help.tern.example/", refresh_days=7, page_limit=9
    )
    url = f"{site.url}lockers"
    page = sources.save(Source(workspace=workspace, kind="page", url=url), "Lockers", "Lockers are free.")
    Page.objects.create(
        workspace=workspace, site=site, url=url, key=addresses.key(url), source=page, in_use=True
    )
    contact = Contact.objects.create(workspace=workspace, address="bo@post.example")
    for tier, scope in enumerate([{}, {"channel": "form"}, {"mailbox": desk.mailbox}, {"contact": contact}]):
        tags = ["review", "never-say:sorry, but"]
        Memory.objects.create(
            workspace=workspace, tier=Tier(tier), key="+44", text="@once\nplease", tags=tags, **scope
        )
    return workspace


def test_a_batch_goes_on_past_a_bad_file_and_tells_what_became_of_each(manager):
    told = upload(manager, care_md=b"Rinse your kayak after each trip.", empty_txt=b"")
    assert "1 imported, 1 not" in told
    assert "empty.txt cannot be read: it is empty" in told
    assert Source.objects.get().prices_may_be_quoted


def test_staff_cannot_let_prices_be_quoted_or_import_an_export(staff, manager):
    assert "only a manager can import" in upload(staff, a_md=b"Hire costs \xa312.", all_zip=exported(manager))
    assert not Source.objects.get().prices_may_be_quoted


def test_an_export_imports_back_the_same_however_often(learned, desk, manager, outsider, other_workspace):
    Mailbox.objects.create(workspace=other_workspace, address=desk.mailbox.address, connected=False)
    other_workspace.name = learned.name
    other_workspace.save()
    export, before = exported(manager), everything(learned)
    for user in (outsider, outsider, manager):
        assert "Not imported" not in upload(user, all_zip=export)
    assert everything(other_workspace) == everything(learned) == before


def test_a_page_that_was_gone_does_not_come_back_with_an_export(learned, manager, outsider):
    pages.retire(page := Page.objects.get(), Page.Outcome.GONE, "It is gone.")
    page.save()
    export = exported(manager)
    for user in (manager, outsider):
        upload(user, all_zip=export)
    assert Source.objects.filter(title="Lockers", page__in_use=False).count() == 2
    assert not Fact.objects.filter(source__title="Lockers", retired=False).exists()


def test_an_export_brings_back_a_fact_that_was_retired_since(learned, manager):
    export, before = exported(manager), everything(learned)
    facts.retire(Fact.objects.get(text=FORMULA), by=manager)
    upload(manager, all_zip=export)
    assert everything(learned) == before


def test_an_unzipped_export_is_not_read_as_ordinary_files(workspace, manager, tmp_path, capsys):
    sources.add_text(workspace, "Staff notes", "The safe is behind the till.", internal=True)
    zipfile.ZipFile(io.BytesIO(exported(manager))).extractall(tmp_path)
    for places in ([tmp_path], sorted(tmp_path.iterdir())):
        with pytest.raises(CommandError) as failure:
            call_command("knowledge", "add", *map(str, places))
        assert "Zip the export's folder again" in capsys.readouterr().out + str(failure.value)
    assert Source.objects.get().internal


def test_what_was_limited_to_a_missing_mailbox_stays_limited(learned, manager, outsider, other_workspace):
    told = upload(outsider, all_zip=exported(manager))
    assert "It is limited to help@tern.example, which is no mailbox here" in told
    assert "Memory: 3 of 4 rows kept" in told
    assert Source.within(other_workspace).get(file_name="range.csv").mailboxes


def test_no_exported_cell_begins_like_a_formula(learned, manager):
    sheets = [
        text.decode("utf-8-sig") for name, text in files_in(exported(manager)).items() if ".csv" in name
    ]
    cells = {cell for sheet in sheets for row in csv.reader(io.StringIO(sheet)) for cell in row}
    assert {f"'{FORMULA}", "'+44", "'@once\nplease"} <= cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("=+-@'\" \t\n,;aé"))
def test_any_cell_reads_back_as_it_was(cell):
    rows = [{"a": cell, "b": "x"}]
    assert read_sheet("s.csv", write_sheet("ab", rows).decode("utf-8-sig"), "ab") == rows


@pytest.mark.parametrize(
    ("file", "old", "new", "told"),
    [
        ("connect-export.json", b'"version": 1', b'"version": 2', "from a newer Connect"),
        ("sources.csv", b'"internal"', b'"secret"', "sources.csv has no column named internal"),
        ("sources.csv", b'"yes"', b'"yep"', "“yep” is neither yes nor no"),
        ("sources.csv", b"2040-01-02", b"02/01/2040", "Write ends_on like 2030-12-31"),
        ("memory.csv", b"review", b"reveiw", "Row 2:"),
    ],
)
def test_a_spoiled_export_says_what_is_wrong(learned, manager, outsider, file, old, new, told):
    files = files_in(exported(manager))
    files[file] = files[file].replace(old, new)
    assert told in upload(outsider, all_zip=packed({f"folder/{name}": text for name, text in files.items()}))


def test_the_command_imports_a_folder_and_exports_it(workspace, tmp_path, capsys):
    (folder := tmp_path / "help" / "trips").mkdir(parents=True)
    (folder / "care.md").write_text("Rinse your kayak after each trip.")
    (folder / ".DS_Store").write_text("litter")
    (folder / "old.txt").touch()
    with pytest.raises(CommandError, match="1 could not be imported"):
        call_command("knowledge", "add", str(tmp_path / "help"), "--internal", "--last-day", "2040-01-02")
    assert "help/trips/care.md: Facts: 1 new." in capsys.readouterr().out
    assert Source.objects.values_list("internal", "ends_on").get() == (True, date(2040, 1, 2))
    assert Import.objects.count() == 2
    assert not background.work_for(workspace.pk)
    call_command("knowledge", "export", str(tmp_path / "all.zip"))
    assert b"Rinse your kayak" in files_in((tmp_path / "all.zip").read_bytes())["facts.csv"]
