import pytest

from mail.inbound import receive
from mail.models import Mailbox
from mail.proof import why_unproven
from tests.support.mailroom import CUSTOMER, SUPPORT, eml
from tests.support.orders import PASSED, SERVER

MICROSOFT = "spf=pass (sender IP is 192.0.2.1) smtp.mailfrom=post.example;dmarc=pass header.from=post.example"
OURS = {"receiving_server": SERVER}


def received(workspace, mailbox, results, **headers):
    mailbox = Mailbox.objects.create(workspace=workspace, address=SUPPORT, **mailbox)
    above = "".join(f"Authentication-Results: {one}\r\n" for one in results).encode()
    return receive(mailbox, above + eml("Where is my order?", **headers))


@pytest.mark.parametrize(
    ("mailbox", "results", "why"),
    [
        (OURS, [PASSED], ""),
        ({"receiving_server": "*.tern.example"}, [PASSED], ""),
        ({"provider": "gmail"}, [PASSED.replace(SERVER, "mx.google.com")], ""),
        ({"provider": "microsoft"}, [MICROSOFT], ""),
        ({}, [PASSED], "can set “Receiving server”"),
        (OURS, [], "did not pass"),
        (OURS, [MICROSOFT], "is not from"),
        (OURS, [PASSED.replace(SERVER, f"{SERVER}.sly.example")], "is not from"),
        (
            {"receiving_server": "*.tern.example"},
            [PASSED.replace(SERVER, "mx.slytern.example")],
            "is not from",
        ),
        (OURS, [f"{SERVER}; dkim=none", PASSED], "did not pass"),
        (OURS, [PASSED.replace("dmarc=pass", "dmarc=fail"), PASSED], "did not pass"),
        (OURS, [PASSED.replace("post.example", "sly.example")], "did not pass"),
        (OURS, [f"{SERVER}; dmarc=pass"], "did not pass"),
    ],
)
def test_only_our_own_servers_topmost_pass_proves_a_sender(workspace, mailbox, results, why):
    found = why_unproven(received(workspace, mailbox, results), CUSTOMER)
    assert why in found
    assert bool(found) == bool(why)


@pytest.mark.parametrize(
    "headers",
    [
        {"Reply_To": "eve@post.example"},
        {"sender": "no-reply@post.example", "Reply_To": CUSTOMER},
        {"sender": f"{CUSTOMER}, eve@post.example"},
    ],
)
def test_a_second_address_spoils_the_proof(workspace, headers):
    assert why_unproven(received(workspace, OURS, [PASSED], **headers), CUSTOMER)


@pytest.mark.parametrize(("field", "value"), [("posted", True), ("forwarded_by", "sam@tern.example")])
def test_a_post_or_a_forward_proves_nothing(workspace, field, value):
    message = received(workspace, OURS, [PASSED])
    setattr(message, field, value)
    assert why_unproven(message, CUSTOMER)
