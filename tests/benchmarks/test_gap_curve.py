"""Right drafts against gaps answered, most-asked first, with a third of the knowledge withheld.

GAP_CURVE_BUSINESS names a folder with knowledge/ and mail.jsonl. A line of that is as in
`tests.quality.labelled`, or has `expect`, `must_say` (groups of alternatives) and `must_not_say`.
"""

import json
import os
import random
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from django.db.models import Count
from matplotlib.ticker import MaxNLocator

from knowledge import alike, gaps
from knowledge.derivation.statement import Shape
from knowledge.models import Fact, Gap
from tests.quality import labelled, plotting, scoring

BUSINESS = Path(os.environ.get("GAP_CURVE_BUSINESS") or labelled.HERE / "unseen" / "selfstorage")
LEAST_MENDED = 0.5  # Of the mails that waited on an answered gap with a wrong draft.


@dataclass(frozen=True)
class Case:
    mail: labelled.Mail
    forbidden: tuple = ()

    def is_answered_by(self, text):
        wrong = labelled.Asked("", self.forbidden).is_answered_by(text)
        return scoring.Tried(self.mail, text, 0).right and not wrong


def test_each_answer_mends_the_drafts_that_waited_for_it(desk):
    desk.source.delete()
    desk.policy(auto_send_email=False)
    labelled.learn(desk.workspace, BUSINESS)
    passages, withheld = withhold_a_third(desk.workspace)
    cases = {
        desk.mail(case.mail.body, subject=case.mail.subject, sender=f"c{number}@post.example"): case
        for number, case in enumerate(answerable(BUSINESS))
    }
    right = {message for message, case in cases.items() if is_right(message, case)}
    curve, wrong, unsolved = [len(right)], set(), 0
    asked = Gap.objects.annotate(times=Count("askings")).order_by("-times", "created_at")
    for pk in list(asked.values_list("pk", flat=True)):
        if not (gap := Gap.objects.filter(pk=pk).first()):
            continue  # A redraft's wording has joined it to another.
        waiting = [asking.message for asking in gap.askings.all()]
        passage = answering(gap, [cases[message] for message in waiting], passages)
        if passage not in withheld:
            unsolved += 1
            continue
        wrong |= set(waiting) - right
        gaps.answer(gap, gap.question[:500], "\n".join(map(as_an_answer, passage)))
        desk.run()
        right = right - set(waiting) | {one for one in waiting if is_right(one, cases[one])}
        curve.append(len(right))

    print(f"\n{BUSINESS.name}: {len(withheld)} of {len(passages)} passages withheld, {len(cases)} mails")
    print(f"right drafts after each answer: {curve}; {unsolved} gaps had no withheld answer")
    print(f"{len(wrong & right)} of the {len(wrong)} wrong drafts that waited on an answer became right")
    draw(curve, len(cases))
    assert curve[-1] > curve[0]
    assert len(wrong & right) >= LEAST_MENDED * len(wrong)


def answerable(folder):
    rows = list(map(json.loads, (folder / "mail.jsonl").read_text().splitlines()))
    if "asks" in rows[0]:
        return [Case(mail) for mail in labelled.mails(folder) if mail.answerable]
    return [
        Case(
            labelled.Mail(
                "", row["subject"], row["body"], tuple(labelled.Asked("", says) for says in row["must_say"])
            ),
            tuple(row.get("must_not_say", ())),
        )
        for row in rows
        if row["expect"] == "answer"
    ]


def withhold_a_third(workspace):
    facts = Fact.within(workspace).order_by("source__file_name", "start", "text")
    passages = [tuple(some) for _, some in groupby(facts, lambda fact: (fact.source_id, fact.passage))]
    withheld = random.Random(0).sample(passages, len(passages) // 3)
    Fact.objects.filter(pk__in=[fact.pk for passage in withheld for fact in passage]).update(retired=True)
    return passages, withheld


def answering(gap, cases, passages):
    """Of the passages that say what the labels ask for, the nearest to the gap's question."""
    asks = [one for case in cases for one in case.mail.asks]
    saying = [
        some for some in passages if any(one.is_answered_by(fact.text) for one in asks for fact in some)
    ]
    vector = alike.vector(gap.question)
    return max(saying, key=lambda some: max(fact.embedding @ vector for fact in some), default=None)


def as_an_answer(fact):
    return fact.text.partition("\n")[2] if fact.shape == Shape.PAIR else fact.text


def is_right(message, case):
    draft = message.drafts.order_by("created_at").last()
    return bool(draft) and case.is_answered_by(draft.latest().text)


def draw(curve, mails):
    across, up = "Gaps answered, most-asked first", f"Right drafts, of {mails} answerable mails"
    with plotting.plot(f"gaps-{BUSINESS.name}", across, up) as axes:
        axes.plot([right / mails for right in curve], "o-", color=plotting.OURS, markersize=4)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set_xlim(left=0)
