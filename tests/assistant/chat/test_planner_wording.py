from datetime import date

import pytest

from assistant.chat import planner  # noqa: F401  Its patterns are the vocabulary that slips are matched to.
from assistant.chat.planner.periods import Period, take_period
from assistant.chat.planner.wording import Wording

WEDNESDAY = date(2027, 1, 13)


@pytest.mark.parametrize(
    ("words", "first", "last"),
    [
        ("today", "2027-01-13", "2027-01-13"),
        ("last week", "2027-01-04", "2027-01-10"),
        ("in the last week", "2027-01-07", "2027-01-13"),
        ("past ten days", "2027-01-04", "2027-01-13"),
        ("the week before last", "2026-12-28", "2027-01-03"),
        ("last month", "2026-12-01", "2026-12-31"),
        ("since Monday", "2027-01-11", "2027-01-13"),
        ("on Friday", "2027-01-08", "2027-01-08"),
        ("in November", "2026-11-01", "2026-11-30"),
        ("on 3 December", "2026-12-03", "2026-12-03"),
        ("dec 3rd", "2026-12-03", "2026-12-03"),
        ("between 1 and 10 December", "2026-12-01", "2026-12-10"),
        ("from 28 dec to 2 jan", "2026-12-28", "2027-01-02"),
        ("from Monday to 12 January", "2027-01-11", "2027-01-12"),
        ("before 2027-01-05", "None", "2027-01-04"),
    ],
)
def test_a_period_is_read_on_the_workspaces_calendar(words, first, last):
    period = take_period(Wording(words), WEDNESDAY)
    assert (str(period.first), str(period.last)) == (first, last)


@pytest.mark.parametrize(
    ("words", "last"),
    [
        ("on Friday", "2027-01-15"),
        ("on the 3rd", "2027-02-03"),
        ("on the 20th", "2027-01-20"),
        ("this weekend", "2027-01-17"),
        ("last weekend", "2027-01-10"),
        ("in two weeks", "2027-01-27"),
        ("in May", "2027-05-31"),
        ("say that she may return it tomorrow", "2027-01-14"),
    ],
)
def test_what_falls_due_is_looked_for_ahead(words, last):
    assert str(take_period(Wording(words), WEDNESDAY, ahead=True).last) == last


def test_a_day_that_does_not_exist_is_left_unread():
    wording = Wording("on 31 February")
    take_period(wording, WEDNESDAY)
    assert "31" in [word.text for word in wording.left]


def test_the_month_before_is_a_whole_month():
    march = Period(date(2027, 3, 1), date(2027, 3, 31))
    assert march.stepped("month", -1) == Period(date(2027, 2, 1), date(2027, 2, 28))


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("how mnay escalatoins", "how many escalations"),
        ("whats overdeu", "what is overdue"),
        ("why wasn't Ana's msg sent", "why was not ana message sent"),
        ("the hotel", "the hotel"),
    ],
)
def test_slips_and_shorthand_are_put_right_but_real_words_stand(typed, read):
    assert " ".join(word.text for word in Wording(typed).words) == read
