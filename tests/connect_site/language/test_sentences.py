import pytest

from connect_site.language.sentences import sentence_spans, split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["We open at nine.", "Do come!", "Will you?"],
        ["Ask Dr. Okafor, e.g. on Monday.", "She knows."],
        ["It weighs 2.5 kg.", "See tern.example/care for more."],
        ["We close at 5 p.m. on Fridays.", "On Saturdays we close at 1 p.m.", "Sundays vary."],
        ["Use rack No. 4 for wet gear."],
        ["No.", "4 people is the limit."],
        ["1. Rinse the hull."],
        ['He said "stop."', "we stopped"],
    ],
)
def test_a_text_splits_only_where_a_sentence_ends(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_spans_point_into_the_text_and_a_line_break_ends_a_sentence():
    assert list(sentence_spans("  Hello,\r\n\r\nOne. Two.")) == [(2, 8), (12, 16), (17, 21)]


@pytest.mark.parametrize("unit", [".", ". ", "Dr. ", '."', " "])
def test_a_huge_repetitive_text_is_split_with_nothing_lost(unit):
    text = unit * 100_000
    assert "".join(split_sentences(text)).replace(" ", "") == text.replace(" ", "")
