"""How well wordings of one question share a gap, and its answer, on wordings that nothing was fitted on."""

import random
from statistics import fmean

from assistant.grounding import ground
from assistant.triage import triage
from knowledge import gaps, sources
from knowledge.models import Gap
from tests.quality.wordings import topics
from tests.support.rows import asked

THRESHOLD = 0.8
MOST_GAPS, MOST_JOINED = 2.0, 0.2  # For five wordings; and the share of near misses that get company.


def test_wordings_share_a_gap_and_near_misses_do_not(desk):
    check = topics("check")
    questions = [one for topic in check for one in (*topic.wordings, *topic.near_misses)]
    random.Random(0).shuffle(questions)
    for number, question in enumerate(questions):
        gaps.note(asked(desk.mailbox, f"c{number}", question), [question])
    groups = [set(gap.askings.values_list("question", flat=True)) for gap in Gap.objects.all()]
    spread = [sum(bool(group & set(topic.wordings)) for group in groups) for topic in check]
    misses = [one for topic in check for one in topic.near_misses]
    joined = [one for one in misses if {one} not in groups]
    print(
        f"\nfive wordings in one gap: {spread.count(1)}/{len(spread)}, in {fmean(spread):.2f} gaps on average"
    )
    print(f"near misses that share a gap: {len(joined)}/{len(misses)}", *joined, sep="\n  ")
    assert fmean(spread) <= MOST_GAPS
    assert len(joined) <= MOST_JOINED * len(misses)


def test_an_answer_serves_the_other_wordings(desk):
    check = topics("check")
    answers = [sources.add_answer(desk.workspace, topic.wordings[0], topic.answer) for topic in check]

    def match(question, answer):
        grounding = ground(desk.workspace, triage("A question", question), text=question)
        cited = {fact.source for finding in grounding.findings for fact in finding.answer}
        return (grounding.match or 0) * (answer in cited)

    served, misserved = {}, {}
    for topic, answer in zip(check, answers, strict=True):
        served |= {one: match(one, answer) for one in topic.wordings}
        misserved |= {one: match(one, answer) for one in topic.near_misses}
    missed = [f"{score:.0%} {one}" for one, score in served.items() if score < THRESHOLD]
    wrong = [f"{score:.0%} {one}" for one, score in misserved.items() if score >= THRESHOLD]
    print(f"\nwordings that get the answer: {sum(map(bool, served.values()))}/{len(served)}")
    print(f"but under the threshold, or not at all: {len(missed)}", *missed, sep="\n  ")
    print(f"near misses that would be sent it: {len(wrong)}/{len(misserved)}", *wrong, sep="\n  ")
    assert len(missed) <= len(served) / 2
    assert len(wrong) <= len(misserved) / 5
