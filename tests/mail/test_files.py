import pytest

from mail.files import mails_in
from mail.reading import read_letter

MBOX = """\
From ana@post.example Mon Jun  1 09:00:00 2026
From: ana@post.example
Subject: One

>From what age can children paddle?
From 9:30 onwards suits us.

From - Tue Jun 02 10:00:00 2026
From: bo@post.example
Subject: Two

Do you sell paddles?
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_an_mbox_is_split_however_it_was_saved(tmp_path, encoding, line_end):
    (tmp_path / "old.mbox").write_bytes(MBOX.replace("\n", line_end).encode(encoding))
    letters = [read_letter(raw) for raw in mails_in(tmp_path / "old.mbox")]
    assert [(letter.subject, letter.text) for letter in letters] == [
        ("One", "From what age can children paddle?\nFrom 9:30 onwards suits us."),
        ("Two", "Do you sell paddles?"),
    ]


@pytest.mark.parametrize(
    "separator",
    [
        "From 1769@xxx Tue Jun 02 10:00:00 +0000 2026",  # Gmail's.
        "From bo at post.example  Tue Jun  2 10:00:00 2026",  # Mailman's.
        "From ",  # Thunderbird's, in some versions.
    ],
)
def test_each_programs_separator_is_known(tmp_path, separator):
    (tmp_path / "old.mbox").write_text("\n" + MBOX.replace("From - Tue Jun 02 10:00:00 2026", separator))
    assert [read_letter(raw).subject for raw in mails_in(tmp_path / "old.mbox")] == ["One", "Two"]
