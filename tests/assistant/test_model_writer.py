import json
from decimal import Decimal

import pytest

from assistant.writers.model import second_opinion
from connect_site.ai.chat import chat_for
from connect_site.ai.models import ChatModel, Usage
from mail.terms import State
from tests.support.desk import ANSWER, QUESTION, UNKNOWN, hold_codes
from tests.support.mailroom import text_of
from tests.support.model import HANG, Raw, completion, reply
from tests.support.running import free_port

GOOD = reply("Hello Ana,", ANSWER)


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
    assert [usage.purpose for usage in Usage.objects.order_by("created_at")] == ["draft", "draft (repair)"]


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
