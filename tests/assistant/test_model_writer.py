import json
from decimal import Decimal
from functools import partial
from unittest.mock import patch

import pytest

from assistant.grounding import Finding, Grounding
from assistant.triage import Question, Reading, triage
from assistant.writers.model import second_opinion, write
from assistant.writers.written import Brief
from autonomy.terms import TurnKind
from connect_site.ai.chat import chat_for
from connect_site.ai.models import ChatModel, Usage
from knowledge import sources
from knowledge.models import Fact
from mail.terms import Priority, State
from memory.models import Memory, Tier
from tests.support.desk import ANSWER, QUESTION, UNKNOWN, hold_codes
from tests.support.mailroom import text_of
from tests.support.model import HANG, Raw, completion, reply
from tests.support.running import free_port

GOOD = reply("Hello Ana,", ANSWER)
GERMAN = "Guten Tag, wie lange gilt die Gewährleistung für ein Paddel? Vielen Dank."
IN_GERMAN = "Auf die Paddel geben wir eine Garantie von 2 Jahren."


def test_a_call_is_metered(desk, model):
    model.says(GOOD)
    desk.mail()
    assert text_of(desk.sent[0]).startswith(f"Hello Ana,\n\n{ANSWER}")
    usage = Usage.objects.get()
    assert (usage.purpose, usage.input_tokens, usage.output_tokens) == ("draft", 1000, 100)
    assert (usage.cost, usage.estimated) == (Decimal("0.003"), False)


def test_tokens_are_estimated_when_the_server_counts_none(desk, model):
    model.says(completion(json.dumps(GOOD), usage=False))
    desk.mail()
    usage = Usage.objects.get()
    assert usage.estimated
    assert usage.input_tokens > usage.output_tokens > 0


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (reply(ANSWER, "Every paddle comes with a free carry bag."), "unsupported"),
        (reply("Paddles have a 3-year warranty."), "unsupported"),
        (reply(ANSWER, "We will post you a new paddle by Friday."), "promise"),
        (reply("Hello Ana,", "Thanks for getting in touch.", kind="action"), "unanswered"),
        (reply("Delivery takes 4 working days."), "unanswered"),
        (reply(ANSWER, escalation="legal"), "escalated"),
        (reply(ANSWER, confidence=0.5), "low_confidence"),
    ],
)
def test_a_bad_draft_is_held_whatever_the_model_thinks_of_it(desk, model, answer, code):
    model.says(answer)
    model.opinion = True
    message = desk.mail()
    assert (message.state, desk.sent) == (State.HELD, [])
    assert code in hold_codes(message)


def test_a_second_opinion_counts_only_from_a_model_that_can_say_no(workspace, model):
    pairs = [("Paddles float.", "Paddles do not sink."), ("Hats are blue.", "Hats are red.")]
    model.opinion = lambda pair: "Paddles" in pair["sentence"]
    assert second_opinion(chat_for(workspace), pairs) == [True, False]
    model.opinion = True
    assert second_opinion(chat_for(workspace), pairs) == [False, False]


def test_the_model_cannot_escape_the_caps_by_calling_a_question_a_greeting(desk, model):
    model.says(reply("Hello Ana,", confidence=1, kind="action"))
    assert desk.held(UNKNOWN).confidence <= 55


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (HANG, "The chat model did not answer within 1 s"),
        ("I am a teapot", "The chat model's answer made no sense"),
        (reply(ANSWER, confidence=7), "The chat model's answer made no sense"),
        (Raw(b"<html>"), "The chat model's answer made no sense"),
        (Raw({"choices": []}), "The chat model's answer made no sense"),
        (Raw({"error": "down"}, 500), "The chat model failed (HTTP 500)"),
        (Raw({"error": "who?"}, 401), "The chat model refused the API key (HTTP 401)"),
        (completion(json.dumps(GOOD), "length"), "The chat model's answer was cut short"),
        (completion(json.dumps(GOOD), None), "The chat model's answer was cut short"),
        (completion(None, refusal="No."), "The chat model refused to answer"),
    ],
)
def test_when_the_model_fails_the_built_in_draft_is_held_and_the_next_mail_goes(
    desk, model, settings, answer, words
):
    settings.CONNECT_LLM_TIMEOUT = 1 if answer is HANG else 60
    model.says(answer)
    draft = desk.held(QUESTION)
    assert draft.reason == f"{words}, so the built-in writer drafted this"
    assert ANSWER in draft.latest().text
    assert Usage.objects.exists()
    settings.CONNECT_LLM_TIMEOUT = 60
    model.says(GOOD)
    assert desk.mail(sender="Ana Bell <bell@post.example>").state == State.ANSWERED_AUTOMATICALLY


def test_a_model_that_is_down_holds(desk, model):
    ChatModel.objects.update(url=f"http://127.0.0.1:{free_port()}/v1")
    assert desk.mail().reason.startswith("The chat model could not be reached")


def test_a_spent_budget_holds_and_calls_nobody(desk, model):
    model.says(GOOD)
    ChatModel.objects.update(monthly_budget=Decimal("0.01"), input_price=10)
    desk.mail()
    assert desk.mail(sender="Ana Bell <bell@post.example>").reason.startswith(
        "This month's AI budget is spent"
    )
    assert len(model.requests) == 1


def test_a_malformed_answer_gets_one_repair(desk, model):
    model.says({"sentences": "none"}, f"```json\n{json.dumps(GOOD)}\n```")
    assert desk.mail().state == State.ANSWERED_AUTOMATICALLY
    assert purposes() == ["draft", "draft (repair)"]


def test_the_request_adapts_to_what_the_server_refuses(desk, model):
    complaints = [
        "Use max_completion_tokens, not max_tokens",
        "temperature is fixed",
        "No response_format schema",
    ]
    model.says(*(Raw({"error": {"message": words}}, 400) for words in complaints), GOOD)
    assert desk.mail().state == State.ANSWERED_AUTOMATICALLY
    assert set(model.requests[-1]) == {"model", "messages", "max_completion_tokens", "response_format"}
    assert model.requests[-1]["response_format"] == {"type": "json_object"}


def test_the_prompt_has_this_thread_and_no_other(desk, model):
    model.says(GOOD)
    desk.mail(f"{QUESTION} My locker is the pelican one.", subject="Lockers")
    first = desk.mail(f"{QUESTION} Mine is the yellow one.", subject="Paddle")
    desk.mail("How long does delivery take?", In_Reply_To=first.message_id)
    desk.mail(sender="stranger@post.example", In_Reply_To=first.message_id)
    *_, follow_up, strangers = map(json.dumps, model.prompts)
    assert "yellow" in follow_up
    assert "pelican" not in follow_up
    assert "yellow" not in strangers


def test_the_installations_model_is_the_default_and_its_key_goes_nowhere_else(desk, scripted, settings):
    settings.CONNECT_LLM_URL, settings.CONNECT_LLM_MODEL, settings.CONNECT_LLM_KEY = (
        scripted.url,
        "house",
        "sk-house",
    )
    scripted.says(GOOD)
    assert desk.mail().drafts.get().writer == "house"
    ChatModel.objects.update(url=scripted.url, name="own")
    assert desk.mail(sender="Ana Bell <bell@post.example>").drafts.get().writer == "own"
    assert scripted.keys == ["Bearer sk-house", "Bearer none"]


def test_two_customers_prompts_are_the_same_bytes_up_to_what_is_their_own(desk, model):
    model.says(GOOD)
    first = desk.mail()
    keep = partial(Memory.objects.create, workspace=desk.workspace)
    keep(tier=Tier.WORKSPACE, key="voice", text="Be plain.")
    keep(tier=Tier.CONTACT, contact=first.thread.contact, key="hearing", text="Never suggest a call.")
    desk.mail(subject="Paddles")
    desk.mail("How long does delivery take?", sender="Bo Lind <bo@post.example>")
    *_, anas, bos = (one for one in model.requests if one["messages"][1]["content"].startswith("{"))
    assert anas | {"messages": anas["messages"][0]} == bos | {"messages": bos["messages"][0]}
    shared, voice, _ = anas["messages"][1]["content"].partition("Be plain.")
    assert bos["messages"][1]["content"].startswith(shared + voice)
    assert "Tern Kayaks" in shared
    assert "Never suggest a call." in anas["messages"][1]["content"]


def test_a_follow_ups_prompt_repeats_the_thread_before_anything_new(desk, model):
    model.says(GOOD)
    first = desk.mail()
    desk.mail("How long does delivery take?", In_Reply_To=first.message_id)
    assert list(model.prompts[-1]) == ["business", "role", "earlier", "facts", "mail"]


def test_every_step_of_an_answer_is_shown_in_order_under_one_heading(workspace, model):
    steps = tuple(Fact(heading="Rigging", text=f"{number}. Pull cord {number}.") for number in range(1, 13))
    others = tuple(Fact(heading="Hats", text=f"Hat {number} is blue.") for number in range(12))
    findings = (
        Finding(Question("Hats?", "Hats?"), others, others[:1], 0.9),
        Finding(Question("Rigging?", "Rigging?"), steps, steps, 0.9),
    )
    reading = Reading(TurnKind.INFORMATION, Priority.NORMAL, "en")
    model.says(GOOD)
    write(chat_for(workspace), Brief("", "Hats? Rigging?", reading, Grounding(findings)))
    shown = model.prompts[0]["facts"]
    assert list(shown["Rigging"].values()) == [step.text for step in steps]
    assert list(shown["Hats"].values()) == [hat.text for hat in others[:4]]


def test_all_the_doubts_about_a_draft_go_in_one_call_after_it(desk, model):
    bikes = "E-bikes are accepted if the battery stays {} to the frame."
    gas = "You may bring up to three gas cylinders per vehicle, {} at the valve."
    sources.add_text(desk.workspace, "Ferry", f"{bikes.format('fitted')}\n\n{gas.format('turned off')}")
    doubtful = [bikes.format("screwed"), gas.format("sealed")]
    model.says(reply("Hello Ana,", *doubtful))
    desk.mail("Are e-bikes accepted? How many gas cylinders may I bring?")
    assert purposes() == ["draft", "second opinion"]
    _control, *asked = json.loads(model.requests[1]["messages"][1]["content"])
    assert [pair["sentence"] for pair in asked] == doubtful


@pytest.mark.parametrize(("text", "calls"), [(QUESTION, ["draft"]), ("Great, thank you!", [])])
def test_filters_triage_and_a_plainly_supported_draft_need_no_call(desk, model, text, calls):
    model.says(GOOD)
    desk.mail(text, subject="Re: Paddles")
    assert purposes() == calls


def test_a_foreign_mail_is_searched_in_english_and_drafted_in_its_own_language(desk, model):
    model.says({"questions": [QUESTION]}, reply("Guten Tag,", IN_GERMAN))
    model.opinion = lambda pair: "reading room" not in pair["sentence"]
    message = desk.mail(GERMAN, subject="Frage")
    assert purposes() == ["translation", "draft"]
    assert model.prompts[1]["language"] == "German"
    assert ANSWER in json.dumps(model.prompts[1]["facts"])
    assert IN_GERMAN in message.drafts.get().latest().text
    assert "language" not in hold_codes(message)


def test_a_translation_cannot_lift_a_hold(desk, model):
    model.says({"questions": [QUESTION]}, GOOD)
    Memory.objects.create(workspace=desk.workspace, tier=Tier.WORKSPACE, key="tongue", tags=["language:en"])
    message = desk.mail("Guten Tag, wann ist die nächste geführte Tour bei Mondschein?", subject="Frage")
    assert model.prompts[1]["language"] == "English"
    assert (message.state, desk.sent) == (State.HELD, [])
    assert "unanswered" in hold_codes(message)


def test_when_the_translation_fails_the_model_is_not_waited_for_again(desk, model):
    model.says(Raw({"error": "down"}, 500))
    assert "model_failed" in hold_codes(desk.mail(GERMAN, subject="Frage"))
    assert purposes() == ["translation"]


def test_a_mail_that_joins_a_held_one_is_triaged_once_and_both_are_drafted_for(desk, model):
    model.says(GOOD)
    first = desk.mail(UNKNOWN)
    with patch("assistant.reading.triage", wraps=triage) as spy:
        second = desk.mail(QUESTION, In_Reply_To=first.message_id)
    assert sorted(call.args[1].strip() for call in spy.call_args_list) == sorted([UNKNOWN, QUESTION])
    assert ANSWER in json.dumps(model.prompts[-1]["facts"])
    assert "unanswered" in hold_codes(second)


def purposes():
    return [usage.purpose for usage in Usage.objects.order_by("created_at")]
