import pytest

from assistant.grounding import Finding, Grounding
from assistant.triage.reading import Ask, Question, Reading
from assistant.writers.builtin import HOLDING_LINE, write
from assistant.writers.written import NO_ANSWER_YET, Brief
from autonomy.claims import claims_in
from autonomy.terms import TurnKind, Verdict
from knowledge.derivation import derive
from knowledge.models import Fact
from mail.terms import Priority

HIRE = "Hire lasts 3 hours."


def finding(outline, match=0.9, question="Asked?", best=0, **asking):
    facts = [
        Fact(text=s.text, heading=s.heading, shape=s.shape, passage=s.passage, start=s.start)
        for s in derive("Heading", outline)
    ]
    answer = (*facts[best : best + 1], *facts[:best], *facts[best + 1 :])
    return Finding(Question(question, question, **asking), answer, answer, match)


def written(*findings, kind=TurnKind.INFORMATION, name="Ada", **options):
    reading = Reading(kind, Priority.NORMAL, "en", tuple(f.question for f in findings), first_name=name)
    return write(Brief("Subject", "Text", reading, Grounding(findings), **options))


def body(*findings):
    return written(*findings).text.split("\n\n", 2)[2]


def test_a_reply_greets_thanks_and_quotes_its_facts_in_reading_order():
    reply = written(finding(f"{HIRE} Bring a hat.", best=1))
    assert reply.text == f"Hello Ada,\n\nThank you for getting in touch.\n\n{HIRE} Bring a hat."
    assert (len(reply.facts), reply.confidence, reply.unanswered) == (2, 0.9, ())


@pytest.mark.parametrize(
    ("question", "quoted"),
    [
        ("Is there a locker for my bag?", f"Each locker takes one bag. Bring a hat. {HIRE}"),
        ("How long does hire last?", f"{HIRE} Each locker takes one bag. Bring a hat."),
    ],
)
def test_a_paragraph_starts_at_the_sentence_that_was_asked_about(question, quoted):
    assert (
        body(finding(f"{HIRE} Each locker takes one bag. Bring a hat.", question=question, best=1)) == quoted
    )


def test_an_answer_to_two_questions_is_given_once_and_the_lowest_match_counts():
    reply = written(finding(HIRE), finding(HIRE, 0.7))
    assert (reply.text.count(HIRE), reply.confidence, reply.unanswered) == (1, 0.7, ())


def test_an_open_question_is_named_and_the_others_are_still_answered():
    findings = finding(HIRE), finding("", None, "Parrots?")
    assert body(*findings) == f"{HIRE}\n\n{NO_ANSWER_YET}"
    assert written(*findings).unanswered == ("Parrots?",)


def test_a_best_guess_is_written_but_counts_as_unanswered():
    reply = written(finding(HIRE, 0.54))
    assert (reply.text.endswith(HIRE), reply.unanswered) == (True, ("Asked?",))


def test_policy_does_not_answer_a_question_about_the_customers_own_order():
    reply = written(finding(HIRE, ask=Ask.OWN_ORDER))
    assert (reply.text.endswith(HOLDING_LINE), reply.facts, reply.unanswered) == (True, (), ("Asked?",))


def test_a_request_gets_a_holding_line_that_claims_and_promises_nothing():
    reply = written(finding("", None, ask=Ask.ACTION), kind=TurnKind.ACTION)
    claims = claims_in(reply.text, (), names=["Ada"])
    assert {(claim.verdict, claim.promise) for claim in claims} == {(Verdict.COURTESY, False)}
    assert (reply.confidence >= 0.92, reply.unanswered) == (True, ("Asked?",))


def test_a_request_does_not_lower_the_confidence_of_the_answer_beside_it():
    reply = written(finding(HIRE), finding("", None, "Cancel it.", ask=Ask.ACTION), kind=TurnKind.MIXED)
    assert reply.text.endswith(f"{HIRE}\n\n{HOLDING_LINE}")
    assert (reply.confidence, reply.unanswered) == (0.9, ("Cancel it.",))


@pytest.mark.parametrize(
    ("answer", "quoted"),
    [
        ("No. Dogs must stay on the shore.", "Dogs must stay on the shore."),
        ("Yes.", "Can dogs come?\nYes."),
        ("Only in winter, on a lead.", "Can dogs come?\nOnly in winter, on a lead."),
    ],
)
def test_a_yes_or_no_is_left_out_or_keeps_its_question(answer, quoted):
    assert body(finding(f"Q: Can dogs come?\nA: {answer}")) == quoted


@pytest.mark.parametrize(
    ("knowledge", "quoted"),
    [
        ("Hire lasts 3 hours and costs £20.", HIRE),
        ("Hire costs £20.50 and lasts 3 hours.", HIRE),
        (f"{HIRE} A wetsuit is £5.", HIRE),
        ("Post is free on orders over £40.", "Post is free on orders over £40."),
        (f"{HIRE} You must leave £50 with us.", f"{HIRE} You must leave £50 with us."),
    ],
)
def test_an_amount_that_nobody_asked_for_is_left_out_where_the_rest_stays_true(knowledge, quoted):
    assert body(finding(knowledge)) == quoted
    assert body(finding(knowledge, wants_amount=True)) == knowledge


def test_the_path_of_a_lost_picture_is_left_out():
    assert body(finding(f"{HIRE}\n\n[/media/boats.png]")) == HIRE


def test_steps_stay_whole():
    steps = "To book:\n1. Pick a day.\n2. Pay £5.\n3. Turn up."
    assert body(finding(steps)) == steps


def test_an_answer_that_would_make_the_mail_too_long_is_left_open():
    first, second = (finding(f"{word} " * 130 + "end.", question=word) for word in ("Kayak", "Canoe"))
    reply = written(first, second)
    assert ("Canoe" in reply.text, reply.unanswered) == (False, ("Canoe",))


@pytest.mark.parametrize(
    ("options", "opening"),
    [
        ({"tone": "formal"}, "Dear Ada,\n\nThank you for your message."),
        ({"tone": "friendly", "name": ""}, "Hi there,\n\nThanks for getting in touch!"),
        ({"tone": "brief"}, "Hi Ada,"),
        ({"max_words": 8}, "Hello Ada,"),
    ],
)
def test_tone_and_a_word_limit_shape_the_courtesy_only(options, opening):
    assert written(finding(HIRE), **options).text == f"{opening}\n\n{HIRE}"


def test_only_a_true_greeting_is_confident_without_knowledge():
    assert written(kind=TurnKind.ACTION).confidence >= 0.92
    assert written(kind=TurnKind.INFORMATION).confidence == 0
