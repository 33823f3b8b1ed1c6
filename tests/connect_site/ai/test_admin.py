from decimal import Decimal

import pytest

from connect_site.ai.models import ChatModel, Usage
from tests.support.model import Raw
from tests.support.visiting import admin_url, as_user, submit, words


@pytest.fixture
def press_test(workspace, manager):
    def press_test(**typed):
        client, url = as_user(manager), admin_url("ai_chatmodel_change", ChatModel.of(workspace))
        submit(client, url, _test="", **typed)
        return client.get(url)

    return press_test


def test_a_passing_test_is_metered_and_the_key_is_not_shown(model, press_test):
    model.says({"word": "ready"})
    page = press_test()
    assert "The test passed: scripted answered" in words(page)
    assert "Test: 1 call, 0.0030" in words(page)
    assert Usage.objects.values_list("purpose", "cost").get() == ("test", Decimal("0.003"))
    assert (model.keys, "sk-tern" in page.text) == (["Bearer sk-tern"], False)


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (Raw({}, 401), "refused the API key (HTTP 401). Type the key again."),
        (Raw({}, 404), "was not found (HTTP 404). Check the model's name"),
        ("Hello!", "made no sense. Check that the address"),
    ],
)
def test_a_failing_test_names_the_cause_and_the_fix(model, press_test, answer, said):
    model.says(answer)
    assert said in words(press_test())


def test_nothing_is_called_with_the_budget_spent_or_with_a_faulty_form(model, press_test):
    press_test(input_price="-1")
    assert "budget is spent. Raise the monthly AI budget." in words(press_test(monthly_budget=0))
    assert model.requests == []


def test_a_stored_key_does_not_follow_a_new_address(model, press_test):
    model.says({"word": "ready"})
    press_test(url=model.url + "/other")
    assert model.keys == ["Bearer none"]


def test_with_no_model_there_is_nothing_to_test(press_test):
    assert "nothing to test" in words(press_test())


def test_a_model_with_no_address_is_openais_only_with_a_key(workspace, manager):
    client, url = as_user(manager), admin_url("ai_chatmodel_change", ChatModel.of(workspace))
    assert "an API key if you do mean OpenAI" in words(submit(client, url, name="small"))
    assert ChatModel.of(workspace).name == ""
    submit(client, url, name="small", key="sk-tern")
    submit(client, url, name="large")  # The stored key counts.
    assert ChatModel.of(workspace).name == "large"
