"""A business's labelled questions, as triage finds them, with what each stage of grounding makes of them."""

from dataclasses import dataclass, field

from assistant.grounding import shortlist, signals
from assistant.grounding.answers import answer_from, with_conditions
from assistant.grounding.inquiries import Inquiry, inquiries
from assistant.triage import triage
from connect_site.language.terms import terms
from tests.quality import labelled


@dataclass
class Example:
    business: str
    asked: labelled.Asked
    inquiry: Inquiry
    candidates: list
    finalists: list = field(default_factory=list)
    rated: list = field(default_factory=list)
    signals: dict = field(default_factory=dict)
    right: float = 0.0

    def judge(self, weights):
        self.finalists = signals.judged(
            self.inquiry, shortlist.finalists(self.inquiry, self.candidates, weights)
        )

    def look_again(self):
        self.signals = signals.second_look(self.inquiry, self.rated)

    def answer(self):
        article = self.inquiry.article(self.rated[0][1].fact)
        self.right = self.mark(answer_from(self.inquiry, self.rated, article))

    def mark_alone(self, candidate):
        return self.mark(with_conditions(self.inquiry, candidate.fact))

    def mark(self, facts):
        """Another part of the right article is half right: it often answers as well as the labelled one."""
        if self.asked.is_answered_by(" ".join(fact.text for fact in facts)):
            return 1.0
        return 0.5 if facts[0].source.file_name in self.asked.sources else 0.0


def examples(workspace, folder):
    for mail in labelled.mails(folder):
        found = inquiries(workspace, triage(mail.subject, mail.body).questions, mail.subject, mail.body)
        for asked in mail.asks:
            overlaps = [_overlap(asked.words, inquiry.question.text) for inquiry in found]
            if found and (max(overlaps) >= 0.5 or len(found) == len(mail.asks) == 1):
                inquiry = found.pop(overlaps.index(max(overlaps)))
                yield Example(folder.name, asked, inquiry, shortlist.candidates(inquiry))


def _overlap(first, second):
    ours, theirs = set(terms(first)), set(terms(second))
    return len(ours & theirs) / max(1, min(len(ours), len(theirs)))
