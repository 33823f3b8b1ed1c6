import re
import tomllib
from pathlib import Path

from autonomy.models.offers import Offer
from autonomy.offers.making import offer_from_past

LABELLED = re.compile(r"\[([+-])(.*?)\]")
DETAILS = "Ana|Ruiz|Inés|Luis|07700|88213|55102|Mill Lane|20417|Elm|BN3|anar77|Biscuit|0042|6 June|YK19"


def test_whole_replies_give_no_details_away_and_lose_little(workspace):
    mails = tomllib.loads(Path(__file__).with_name("replies.toml").read_text())["mail"]
    for mail in mails:
        offer_from_past(
            workspace,
            question=mail["asked"],
            reply=LABELLED.sub(r"\2", mail["reply"]),
            customer_name="Ana Ruiz",
            customer_address="ana@post.example",
        )
    offered = "\n".join(f"{offer.question} {offer.text}" for offer in Offer.objects.all())
    labelled = [one for mail in mails for one in LABELLED.findall(mail["reply"])]
    leaked = [text for sign, text in labelled if sign == "-" and text[-25:] in offered]
    lost = [text for sign, text in labelled if sign == "+" and text[-25:] not in offered]

    assert leaked == []
    assert len(lost) <= 4, lost
    assert not re.search(DETAILS, offered)
