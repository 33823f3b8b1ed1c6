import pytest

from autonomy.promises import is_promise


@pytest.mark.parametrize(
    "sentence",
    [
        "We will call you by Friday.",
        "I’ll send a replacement today.",
        "Someone will get back to you tomorrow.",
        "Thanks for waiting, we'll refund the difference.",
        "Our billing team will be in touch.",
        "Priya will ring you.",
        "A colleague will look into this today.",
        "Let me check with the warehouse.",
        "Your refund will be issued tomorrow.",
        "You'll hear from us within two days.",
        "We're sending you a new pole.",
        "If it has not come, we will post another on Monday.",
        "We will write once we have heard from the courier.",
        "We will have it with you by 3 March, after a final check.",
    ],
)
def test_a_commitment_to_this_customer_is_a_promise(sentence):
    assert is_promise(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "A colleague will look into this.",
        "We will be happy to help.",
        "Let me know if you have any other questions.",
        "We do not have that answer yet.",
        "We send refunds within five days.",
        "If a pole snaps in the first year, we will replace it.",
        "Send us a photo and we will quote for the repair.",
        "We will refund you within 5 days of receiving the tent.",
        "We will never ask for your password.",
        "We will be closed on Monday.",
        "You will need your order number.",
    ],
)
def test_policy_and_courtesy_are_not_promises(sentence):
    assert not is_promise(sentence)
