import io
import json

import pytest
from django.core.management import CommandError, call_command

SOURCES = ["The café opens at 9am."]
LINES = [
    json.dumps({"id": id, "sources": SOURCES, "sentence": sentence}, ensure_ascii=False)
    for id, sentence in (("a", SOURCES[0]), (2, "The café opens at 8am."), ("c", "Thank you!"))
]


def run(tmp_path, content, *flags):
    path, out = tmp_path / "claims.jsonl", io.StringIO()
    path.write_bytes(content)
    call_command("trace", str(path), *flags, stdout=out)
    return [json.loads(line) for line in out.getvalue().splitlines()]


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n\r\n"), ("utf-16-be", "\n")],
)
def test_each_line_gets_its_verdict_however_the_file_was_saved(tmp_path, encoding, newline):
    assert run(tmp_path, newline.join(LINES).encode(encoding)) == [
        {"id": "a", "supported": True},
        {"id": 2, "supported": False},
        {"id": "c", "supported": None},
    ]


def test_reasons_are_given_on_request(tmp_path):
    assert run(tmp_path, LINES[1].encode(), "--why")[0]["why"] == "8am is not in the evidence"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"id": 1,', "not JSON at column 10"),
        (b"[]", "not a JSON object"),
        (b'{"id": 1, "sources": []}', '"sentence" is missing'),
        (b'{"id": 1, "sources": [5], "sentence": "Hi"}', '"sources" is not a list of texts'),
        (b'{"id": 1, "sources": [], "sentence": " "}', '"sentence" is empty'),
        (b'{"id": "caf\xe9"}', "not UTF-8 text"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(tmp_path, line, cause):
    with pytest.raises(CommandError, match=f"claims.jsonl, line 3: {cause}"):
        run(tmp_path, LINES[0].encode() + b"\n\n" + line)


def test_an_empty_file_is_refused(tmp_path):
    with pytest.raises(CommandError, match="is empty"):
        run(tmp_path, b"\n")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CommandError, match=r"Cannot read .*absent\.jsonl: No such file"):
        call_command("trace", str(tmp_path / "absent.jsonl"))
