"""What other settings would have done to recent drafts. It reads stored gate results and asks no model."""

from dataclasses import dataclass

from autonomy.gates import Hold
from autonomy.models import Draft, Policy, Trial
from autonomy.terms import BUILT_IN
from autonomy.trust import budget
from autonomy.trust.stored import Judged, judged
from connect_site.ai.chat import chat_for
from connect_site.workspaces.models import Workspace

RECENT = 500


@dataclass(frozen=True)
class Group:
    drafts: list[Judged]

    def __len__(self) -> int:
        return len(self.drafts)

    @property
    def reviewed(self) -> int:
        return sum(bool(one.outcome) for one in self.drafts)

    @property
    def errors(self) -> int:
        return sum(one.outcome in Trial.ERRORS for one in self.drafts)

    def rows(self) -> list[Draft]:
        """Errors first."""
        drafts = Draft.objects.filter(pk__in=[one.pk for one in self.drafts]).defer("gates", "memory")
        found = drafts.select_related("thread__contact", "trial").in_bulk()
        ordered = sorted(self.drafts, key=lambda one: one.outcome not in Trial.ERRORS)
        return [found[one.pk] for one in ordered if one.pk in found]


@dataclass(frozen=True)
class Preview:
    total: int
    going: Group  # All that would go out.
    released: Group  # Of those, the ones that the saved settings hold.
    held: Group  # The saved settings let these go, and the new ones do not.
    waiting: Group  # Only the error budget holds these,
    unearned: Hold | None  # for this reason.


def preview(saved: Policy, proposed: Policy) -> Preview:
    drafts, writer = recent(saved.workspace), writer_of(saved.workspace)
    before = set() if budget.hold_for(saved, writer) else set(_passing(drafts, saved))
    unearned, passing = budget.hold_for(proposed, writer), _passing(drafts, proposed)
    going, waiting = ([], passing) if unearned else (passing, [])
    lost = before.difference(going)
    return Preview(
        total=len(drafts),
        going=Group(going),
        released=Group([one for one in going if one not in before]),
        held=Group([one for one in drafts if one in lost]),
        waiting=Group(waiting),
        unearned=unearned,
    )


def recent(workspace: Workspace) -> list[Judged]:
    return judged(Draft.within(workspace), RECENT)


def writer_of(workspace: Workspace) -> str:
    chat = chat_for(workspace)
    return chat.model if chat else BUILT_IN


def _passing(drafts: list[Judged], policy: Policy) -> list[Judged]:
    channels = policy.channels
    return [one for one in drafts if one.passes(policy.threshold, channels)]
