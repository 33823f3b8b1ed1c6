import pytest

from assistant.triage import Ask, classifier, triage
from assistant.triage.flow import THE_UNREAD_REST
from autonomy.terms import TurnKind
from mail.terms import Priority


@pytest.mark.parametrize(
    "text",
    [
        "Thanks a million!",
        "That fixed it, cheers.\n\nKind regards,\nIda Moss\nMoss Joinery",
        "Thanks,\nIda",
        "👍",
    ],
)
def test_a_bare_thank_you_needs_no_reply_whatever_the_thread_was_about(text):
    reading = triage("Re: Unacceptable delay, where is my order?", text)
    assert (reading.priority, reading.questions, reading.trigger) == (Priority.NONE, (), None)


@pytest.mark.parametrize(
    "text",
    [
        "Thanks! Does it come in red?",
        "Thanks. The lid is cracked though.",
        "Thank you. Please send the invoice.",
        "Thanks, we have moved to Leeds.",
        "Lovely, I'll take two.",
        "Thanks for nothing.",
        "Vielen Dank, aber die Lampe ist kaputt.",
    ],
)
def test_thanks_with_anything_more_is_worked(text):
    reading = triage("Re: Teapot", text)
    assert reading.needs_reply
    assert reading.questions


@pytest.mark.parametrize("text", ["Hello!", "Yes, Monday suits me. See you then."])
def test_a_greeting_or_confirmation_is_an_action_with_nothing_to_look_up(text):
    reading = triage("", text)
    assert (reading.kind, reading.questions, reading.needs_reply) == (TurnKind.ACTION, (), True)


@pytest.mark.parametrize("subject", ["A question", "", "Hello", "Re: Teapot", "Help"])
@pytest.mark.parametrize("text", ["", " \n", "Sent from my iPhone"])
def test_a_mail_that_says_nothing_is_no_greeting(subject, text):
    assert [question.ask for question in triage(subject, text).questions] == [Ask.ACTION]


@pytest.mark.parametrize(
    ("text", "priority"),
    [
        ("Our whole site is down. How do I restart it?", Priority.URGENT),
        ("I need the size chart as soon as possible.", Priority.HIGH),
        ("Do you do urgent repairs?", Priority.NORMAL),
        ("It is not urgent. Do you sell hinges?", Priority.LOW),
    ],
)
def test_priority_follows_real_urgency(text, priority):
    assert triage("", text).priority == priority


@pytest.mark.parametrize(
    ("closing", "sender", "name"),
    [
        ("Best wishes,\nZoë Hart\nHart Florists", "", "Zoë"),
        ("Thanks, Bill", "William Orr", "Bill"),
        ("cheers\nraj", "Raj Nair", "Raj"),
        ("Domi", "Dominika Wolny", "Domi"),
        ("Leeds", "Dominika Wolny", ""),
        ("", "NAIR, PRIYA", "Priya"),
        ("Regards,\nDr Okafor", "Dr Okafor", ""),
        ("Regards,\nJ. Okafor", "", ""),
        ("Thanks,\nAccounts Team", "Orr Plumbing Ltd", ""),
        ("", "Green Gardens", ""),
        ("", "win-prizes.example <b>", ""),
        ("Thanks\nfree.example", "", ""),
    ],
)
def test_the_first_name_is_given_only_when_it_is_clear(closing, sender, name):
    assert triage("", f"Do you sell hinges?\n\n{closing}", sender_name=sender).first_name == name


def test_a_foreign_mail_keeps_its_language_and_its_question():
    reading = triage("Lampe", "Guten Tag, kann ich die Lampe im Bad aufhängen?")
    assert (reading.language, len(reading.questions), reading.trigger) == ("de", 1, None)


@pytest.mark.parametrize(
    "filler",
    [
        "The garden is lovely. ",
        "a",
        " x",
        "a\n",
        "?",
        "how do i ",
        "please, and ",
        "A ",
        "thanks ",
        "1. ",
        "\x00\ud800(",
    ],
)
def test_a_huge_mails_unread_rest_goes_to_a_person(filler):
    reading = triage(filler * 1000, "Do you sell hinges? " + filler * (1_000_000 // len(filler)))
    assert reading.questions[-1] == THE_UNREAD_REST
    assert THE_UNREAD_REST.ask is Ask.ACTION


def test_more_questions_than_can_be_answered_go_to_a_person():
    things = ["hinges", "nails", "glue", "saws", "paint", "rope", "locks", "tiles", "sand", "wire"]
    reading = triage("", " ".join(f"Do you sell {thing}?" for thing in things))
    assert reading.questions[-1].ask is Ask.ACTION


def test_a_damaged_file_of_example_vectors_is_rebuilt(tmp_path, monkeypatch):
    monkeypatch.setattr(classifier, "cache_dir", lambda: tmp_path)
    texts = ["Is it red?", "Please cancel."]
    vectors = classifier._example_vectors(texts)
    [kept] = tmp_path.iterdir()
    kept.write_bytes(b"damaged")
    assert (classifier._example_vectors(texts) == vectors).all()
    assert kept.read_bytes() != b"damaged"
