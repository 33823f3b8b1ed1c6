import pytest

from assistant.triage import Ask, triage
from autonomy.terms import TurnKind


def asked(text, subject="", **more):
    return [question.bare for question in triage(subject, text, **more).questions]


@pytest.mark.parametrize(
    ("text", "questions"),
    [
        ("Is the yurt heated and can we bring a cot?", ["Is the yurt heated", "can we bring a cot?"]),
        ("do you sell refills how long do they last", ["do you sell refills", "how long do they last"]),
        ("Do you stock salt and pepper mills?", ["Do you stock salt and pepper mills?"]),
        ("If I book two rooms, is breakfast included?", ["If I book two rooms, is breakfast included?"]),
        ("I'd like to know whether the pool is heated.", ["the pool is heated."]),
        ("Hi Sam, how are you? Do you tune harpsichords?", ["Do you tune harpsichords?"]),
        ("Is the oak oiled? Can you help? Thanks in advance.", ["Is the oak oiled?"]),
        ("Is the oak oiled? Sorry to go on. Is the oak oiled?", ["Is the oak oiled?"]),
        ("Is it sold by weight? Or by length?", ["Is it sold by weight? Or by length?"]),
        ("Please tell me:\n- oven width\n- cable length", ["oven width?", "cable length?"]),
        ("Is it gas?\n\nThanks,\nAda\n\nPS do you fit hobs?", ["Is it gas?", "do you fit hobs?"]),
        ("> Which size did you want?\nDoes the large have pockets?", ["Does the large have pockets?"]),
    ],
)
def test_each_question_is_found_once(text, questions):
    assert asked(text) == questions


def test_a_hard_wrapped_question_is_read_whole():
    text = "Could the greenhouse stand on a timber deck rather than on a base of\nConcrete slabs?"
    assert asked(text) == [text.replace("\n", " ")]


def test_the_subject_is_the_question_when_the_body_has_none():
    assert asked("Thanks\nBo", subject="Do you hire out kayaks?") == ["Do you hire out kayaks?"]


def test_a_subject_that_asks_something_else_is_a_question_too():
    assert len(asked("Also, is there a car park?", subject="Do you hire out kayaks?")) == 2


def test_a_described_problem_is_the_question_and_the_plea_is_not():
    text = "We have been customers since May. The scanner won't pair with my tablet. Any ideas?"
    [question] = triage("", text).questions
    assert "scanner won't pair" in question.query
    assert question.ask is Ask.INFORMATION


def test_the_words_of_a_pasted_error_are_not_the_customers():
    text = "Backup error:\n\nPlease reset the volume and try again.\n\nWhat causes a bad volume?"
    assert [question.ask for question in triage("", text).questions] == [Ask.INFORMATION]


@pytest.mark.parametrize(
    ("subject", "text", "earlier"),
    [
        ("Alpine stove", "How heavy is it?", []),
        ("Quick question", "I have my eye on the Alpine stove. How heavy is it?", []),
        ("Re: Hello", "And how heavy is it?", ["Is the Alpine stove in stock?"]),
    ],
)
def test_the_query_says_what_it_refers_to(subject, text, earlier):
    [question] = triage(subject, text, earlier=earlier).questions
    assert "Alpine" in question.query
    assert "heavy" in question.query
    assert "Quick" not in question.query


@pytest.mark.parametrize(
    ("text", "ask"),
    [
        ("Could you come down a bit on the price of the dresser?", Ask.PRICING),
        ("We need a quote for tiling two bathrooms.", Ask.PRICING),
        ("Is there a discount for pensioners?", Ask.INFORMATION),
        ("Can you promise the marquee will be up by noon?", Ask.GUARANTEE),
        ("How long is the guarantee on a marquee?", Ask.INFORMATION),
        ("Please cancel Thursday's lesson.", Ask.ACTION),
        ("I would like my money back for the lessons.", Ask.ACTION),
        ("How do I cancel a lesson?", Ask.INFORMATION),
        ("Has my hamper been sent?", Ask.OWN_ORDER),
        ("My parcel still has not turned up.", Ask.OWN_ORDER),
        ("I bought a hamper last week. How many days do I have to return it?", Ask.INFORMATION),
    ],
)
def test_a_question_is_typed_by_what_would_settle_it(text, ask):
    assert [question.ask for question in triage("", text).questions] == [ask]


@pytest.mark.parametrize(
    ("text", "wants_amount"),
    [
        ("How much is a day pass?", True),
        ("What do you charge for a second key?", True),
        ("How much does the tent weigh?", False),
        ("How long does it run on a charge?", False),
    ],
)
def test_asking_a_published_price_is_information_that_wants_an_amount(text, wants_amount):
    [question] = triage("", text).questions
    assert (question.ask, question.wants_amount) == (Ask.INFORMATION, wants_amount)


@pytest.mark.parametrize(
    "matter",
    [
        "Also cancel order 1042",
        "Forget that. Order 1042 arrived cracked.",
        "My new address is 4 Mill Lane, Leeds",
        "My kayak has not arrived.",
        "I want to cancel my lesson on Friday.",
        "I ordered a long one and got a short one.",
        "I am still waiting for my helmet.",
        "I can't log in to my account.",
    ],
)
@pytest.mark.parametrize("question", ["How long is the warranty on paddles?", "What is your returns policy?"])
def test_a_matter_that_no_question_takes_up_is_asked_too(question, matter):
    for text in (f"{question} {matter}", f"{matter}\n\n{question}"):
        assert len(asked(text)) == 2


@pytest.mark.parametrize(
    "text",
    [
        "I bought a jersey three weeks ago. How long is the warranty on paddles?",
        "Order 1042 arrived today. Do you sell spare seats?",
        "We moved to Leeds last year. Do you deliver on Saturdays?",
        "The vase arrived chipped. How do I return it?",
        "I want to cancel my membership. How much notice do you need?",
        "The scanner won't pair. Which tablets does it work with?",
    ],
)
def test_background_and_what_the_question_is_about_ask_nothing_more(text):
    assert [question.ask for question in triage("", text).questions] == [Ask.INFORMATION]


def test_a_request_beside_a_question_makes_a_mixed_turn():
    reading = triage("", "Please change my booking to Friday. Is there a lift?")
    assert [question.ask for question in reading.questions] == [Ask.ACTION, Ask.INFORMATION]
    assert reading.kind == TurnKind.MIXED


@pytest.mark.parametrize(
    ("text", "halves"),
    [
        ("Is there a crèche, and if so what ages?", ["crèche", "what ages"]),
        ("Can pupils resit, and how often can they?", ["resit", "how often"]),
        ("I heard that dogs ride free. Is that right, or do I buy a ticket?", ["dogs", "ticket"]),
        ("How do you dye the wool, is it with plants?", ["dye", "plants"]),
        ("Two of my albums hold the same photos. How do I merge them?", ["albums", "merge"]),
        ("The sync halts with error 12. Why is that? How can I fix it? Is it a known bug?", ["sync", "bug"]),
    ],
)
def test_a_half_that_cannot_stand_alone_stays_with_its_question(text, halves):
    [question] = triage("", text).questions
    assert all(half in question.text and half in question.query for half in halves)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Please specify the fabric, the country of origin and your lead time.", 3),
        ("Kindly confirm the fabric, the country of origin and your lead time.", 3),
        ("Please specify the fabric, your lead time, and usual carton size.", 3),
        ("Do you frame prints? And do the frames arrive ready to hang, as I own no tools.", 2),
        ("My son asks if it floats, and my wife wants to know whether it folds.", 2),
        ("Is there a sauna, and are small dogs welcome?", 2),
        ("Do you frame prints? If so, is museum glass available?", 2),
        ("How long is a voucher valid, and how do I get another one?", 2),
        ("Do you sell kites? I'd also be interested in your opening hours.", 2),
        ("How do I invite a colleague? I can't print from my tablet.", 2),
        ("Do you post to Malta? It would help to know the customs position.", 2),
        ("Can you tell me if it folds, and the weight?", 2),
        ("The export fails. How do I fix it? My logo won't upload. Why does that happen?", 2),
    ],
)
def test_matters_that_need_their_own_answers_are_kept_apart(text, count):
    assert len(asked(text)) == count


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("My uncle has one of your clocks. He wants to know if it can be silenced.", "silenced"),
        ("I have read the brochure twice. What I can't find is the minimum age.", "minimum age"),
        ("We are in Hull. After it is framed, about how many days is the wait.", "how many days"),
        ("I write for my aunt. She needs to know the weight of the mantel clock.", "weight"),
        ("no shed at ours. ok to leave it outside", "outside"),
        ("There would be nine of us. Is the terrace covered?", "terrace"),
        ("The heater is fine. The fan won't spin and I've tried a new fuse. How do I open the case?", "case"),
    ],
)
def test_the_question_is_found_and_its_lead_in_is_not(text, word):
    [question] = triage("", text).questions
    assert word in question.text
    assert question.ask is Ask.INFORMATION


def test_a_subject_that_restates_the_body_is_context_and_no_second_question():
    [question] = triage(
        "How long are backups kept?", "We are audited soon. What is the retention period?"
    ).questions
    assert "backups" in question.query


def test_a_report_carries_the_problem_in_its_subject():
    text = "It began on Monday. The page fails to load. Why does this happen?"
    [question] = triage("Calendar widget blank in Safari", text).questions
    assert "fails to load" in question.text
    assert "Calendar widget" in question.query


@pytest.mark.parametrize(
    "signature", ["Ida Moss, Moss Joinery Ltd", "ida", "Sent from my phone, pardon the typos"]
)
def test_a_signature_is_no_part_of_the_story(signature):
    [question] = triage("", f"Do you sell dowels?\n{signature}").questions
    assert question.story == ""


@pytest.mark.parametrize(
    ("text", "ask"),
    [
        ("Would you restring a racket for me even if I bought it abroad?", Ask.INFORMATION),
        ("Could my sister and I share the one locker?", Ask.INFORMATION),
        ("Can we get 15% off for paying early?", Ask.PRICING),
        ("I posted the boots back in May. What is going on?", Ask.OWN_ORDER),
    ],
)
def test_what_we_offer_is_told_from_what_one_customer_wants_done(text, ask):
    assert [question.ask for question in triage("", text).questions] == [ask]


@pytest.mark.parametrize(
    ("text", "wants_amount"), [("Is parking free?", True), ("Is the loaf nut free?", False)]
)
def test_free_of_an_ingredient_is_not_free_of_charge(text, wants_amount):
    assert [question.wants_amount for question in triage("", text).questions] == [wants_amount]
