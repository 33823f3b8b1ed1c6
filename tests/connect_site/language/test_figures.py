from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from connect_site.language.figures import amounts, figures


def read(text, **options):
    return [f"{figure.kind} {figure.value} {figure.unit}".strip() for figure in figures(text, **options)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a 30-day trial", ["number 30 day"]),
        ("twenty-five kilos", ["number 25 kg"]),
        ("two hundred and fifty guests", ["number 250"]),
        ("2 to 4 business days", ["number 2 working day", "number 4 working day"]),
        ("40–44cm", ["number 40 cm", "number 44 cm"]),
        ("1,250.5 km or 1½ miles", ["number 1250.5 km", "number 1.5 mile"]),
        ("down to -5°C", ["number -5 °C"]),
        ("20 km/h, 15 per cent", ["number 20 km/h", "number 15 %"]),
        ("within a week, or half an hour", ["number 1 week", "number 0.5 hour"]),
        ("the blue one, once a year", []),
        ("from 9am until 17:30", ["time 9:00 am", "time 5:30 pm"]),
        ("5.30 p.m. or noon", ["time 5:30 pm", "time 12:00 pm"]),
        ("9-5pm", ["time 9:00 am", "time 5:00 pm"]),
        ("3rd of March 2027, March 3, 2027 or 2027-03-03", ["date 3-3 2027"] * 3),
        ("You may come in May", ["date 5-"]),
        ("01/02/2027", ["date 1/2 2027"]),
        ("Fri-Sun", ["weekday fri", "weekday sat", "weekday sun"]),
        ("See https://www.Tents.example/Care/, e.g. now.", ["link tents.example/Care"]),
        ("Go to tents.example/care.", ["link tents.example/care"]),
        ("Write to Care@Tents.example.", ["email care@tents.example"]),
        ("Ring 020 7946 0000 or (212) 555-0100.", ["phone 02079460000", "phone 2125550100"]),
        ("Error F-07 in version 2.1.3", ["code F07", "code 2.1.3"]),
        ("a 4-person tent, the 2nd time", ["number 4", "number 2"]),
    ],
)
def test_figures_are_read_with_their_units(text, expected):
    assert read(text) == expected


def test_implied_counts_are_read_on_request():
    assert read("one visit a year", implied=True) == ["number 1", "number 1 year"]


def test_a_figure_knows_its_place_and_its_measure():
    [weeks], [days] = figures("Allow two weeks."), figures("14 days")
    assert (weeks.text, weeks.start, weeks.end) == ("two weeks", 6, 15)
    assert weeks.measure == days.measure


@pytest.mark.parametrize(
    ("text", "value", "currency"),
    [
        ("£5", "5", "GBP"),
        ("£5.00.", "5", "GBP"),
        ("5 euros", "5", "EUR"),
        ("1.234,50 €", "1234.5", "EUR"),
        ("USD 20", "20", "USD"),
        ("US$1,200", "1200", "USD"),
        ("A$15", "15", "AUD"),
        ("$2k", "2000", "USD"),
        ("fifty pounds", "50", "GBP"),
        ("a ten-dollar fee", "10", "USD"),
        ("50p", "0.5", "GBP"),
        ("99 cents", "0.99", "USD"),
        ("Heavy parcels cost 12 pounds", "12", "GBP"),
    ],
)
def test_an_amount_is_the_same_however_it_is_written(text, value, currency):
    assert amounts(text) == {(Decimal(value), currency)}


@pytest.mark.parametrize(
    "text", ["It weighs five pounds", "5 lbs", "20% off", "10 per cent", "1080p", "at 5pm", "5 p.m."]
)
def test_weights_percentages_and_times_are_not_amounts(text):
    assert amounts(text) == set()


@given(st.lists(st.sampled_from([*"019.,/:-£ ½p٣İſ\u202f", "May ", "one ", "hundred ", "am", " days", "a "])))
def test_any_text_can_be_read(pieces):
    text = "".join(pieces)
    assert all(text[figure.start : figure.end] == figure.text for figure in figures(text, implied=True))


@pytest.mark.parametrize("piece", ["1", "1,", "a.", "a-", "one ", "0 ", " ", "5 pounds ", "http://"])
def test_an_amount_is_found_after_long_noise(piece):
    assert figures(piece * (50_000 // len(piece)) + "\nIt costs £12.")[-1].text == "£12"
