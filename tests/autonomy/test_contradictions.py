import pytest

from autonomy.contradictions import contradiction

RETURNS = "Returns are accepted within 30 days."


@pytest.mark.parametrize(
    ("sentence", "note"),
    [
        (RETURNS, "Told her she has 60 days to return the tent."),
        (RETURNS, "Agreed a return window of two months."),
        ("We do not deliver to Norway.", "Confirmed that we can deliver to Norway."),
        ("Sale items can be refunded.", "Explained that sale items cannot be refunded."),
        ("The repair costs £40.", "Quoted him £25 for the repair."),
        ("The workshop is closed on Saturdays.", "Said the workshop is open on Saturdays."),
        ("Delivery costs £5.", "Promised her free delivery."),
        ("Your fitting is on Tuesday.", "Moved her fitting to Thursday."),
    ],
)
def test_a_draft_that_disagrees_with_a_call_is_found(sentence, note):
    notes = ["Friendly call.", f"She is going to Wales. {note}"]
    assert contradiction(["Hello Maria,", sentence], notes) == (sentence, note)


@pytest.mark.parametrize(
    ("sentence", "note"),
    [
        (RETURNS, "Told her she has 30 days to return the tent."),
        (RETURNS, "Told her she has a month to return the tent."),
        (RETURNS, "Asked whether she has 60 days to return it."),
        (RETURNS, "She is away for 10 days."),
        (RETURNS, "He did not return my call."),
        (RETURNS, "Wants a green tent, not a blue one."),
        ("The tent weighs 2 kg.", "She does not like the colour of the tent."),
        ("We deliver to France.", "Told him that we do not deliver to Norway."),
        ("Delivery takes 3 to 5 days.", "Said delivery would take about 4 days."),
        ("The shop opens at 9am.", "Said the shop closes at 5pm."),
        ("Thank you for your message.", "Left no message."),
    ],
)
def test_a_note_that_agrees_or_is_about_something_else_is_passed_over(sentence, note):
    assert contradiction([sentence], [note]) is None
