"""The fix that each reason for a hold offers."""

from dataclasses import dataclass, field, replace
from urllib.parse import urlencode

from django.urls import reverse

from autonomy.follow_ups import unowned_promises
from autonomy.gates import Code
from autonomy.models import Draft, Policy
from connect_site.ai.models import ChatModel
from connect_site.language.figures import amounts
from connect_site.workspaces.models import Role
from connect_site.workspaces.scoping import MemberRequest
from knowledge.disagreements import disagreeing
from knowledge.models import Fact, Gap
from mail.models import Attachment, Restriction
from mail.terms import TERMINAL_STAGES, Automation, Stage
from memory.directives import directives
from memory.recall import recall


@dataclass(frozen=True)
class Fix:
    """A link, a panel to open, a thread action to post or, with none of those, a word of advice."""

    label: str
    link: str = ""
    panel: str = ""
    action: str = ""
    values: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Reason:
    words: str
    detail: str
    fixes: list[Fix]


EDIT = Fix("Edit the reply", link="#text")
REDRAFT = Fix("Draft again", action="redraft")


def reasons(request: MemberRequest, draft: Draft) -> list[Reason]:
    """Why a draft is held, the deciding reason first. No fix is offered twice."""
    holds = draft.holds
    if len(holds) > 1:  # It would not have gone anyway.
        holds = [hold for hold in holds if hold["code"] != Code.SPOT_CHECK]
    if draft.code not in (hold["code"] for hold in holds):  # Held by a person, or just before sending.
        holds = [{"code": draft.code, "reason": draft.reason, "detail": ""}, *holds]
    found: list[Reason] = []
    for hold in holds:
        offered = [fix for reason in found for fix in reason.fixes]
        fixes = [fix for fix in _Fixes(request, draft).for_code(hold["code"]) if fix not in offered]
        found.append(Reason(hold["reason"], hold["detail"], fixes))
    return found


def open_gap(draft: Draft) -> Gap | None:
    gaps = Gap.objects.filter(askings__message__drafts=draft, answer=None).defer("embedding")
    return gaps.order_by("created_at").first()


class _Fixes:
    def __init__(self, request: MemberRequest, draft: Draft) -> None:
        self.request, self.draft, self.thread = request, draft, draft.thread

    def for_code(self, code: str) -> list[Fix]:
        match code:
            case Code.ESCALATED:
                return self._verdict_on_trigger()
            case Code.EXISTING_CUSTOMER:
                return [self._admin("Open the contact", "mail_contact", self.thread.contact_id)]
            case Code.LOW_CONFIDENCE | Code.UNANSWERED:
                return [Fix("Answer the gap", panel="answer")] if open_gap(self.draft) else [EDIT]
            case Code.SUSPECT:
                marked = (one for one in self.draft.messages.defer("text", "words") if one.server_warning)
                links = [Fix("See the original", link=reverse("original", args=[one.pk])) for one in marked]
                return links[:1]
            case Code.PROMISE:
                return [Fix("Own it", action="own")] if unowned_promises(self.draft.latest()) else []
            case Code.UNSUPPORTED:
                return [EDIT, self._admin("Add it as a Fact", "knowledge_fact")]
            case Code.PRICING:
                return self._prices()
            case Code.DIRECTIVE:
                return self._directive()
            case Code.DISAGREEMENT:
                found = disagreeing(self._cited())
                return [self._admin("Settle it", "knowledge_disagreement", one.pk) for one in found[:1]] or [
                    REDRAFT
                ]
            case Code.ATTACHMENT:
                files = Attachment.objects.filter(message__drafts=self.draft, decoration=False).only("name")
                return [
                    Fix(f"Open {one.name[:40]}", link=reverse("attachment", args=[one.pk]))
                    for one in files[:3]
                ]
            case Code.NO_CONTACT:
                entries = Restriction.within(self.thread.workspace).filter(address__in=self.draft.recipients)
                return [self._managers("See the entry", "mail_restriction", one.pk) for one in entries[:1]]
            case Code.MODEL_FAILED:
                return [
                    REDRAFT,
                    self._managers(
                        "Check the chat model", "ai_chatmodel", ChatModel.of(self.thread.workspace).pk
                    ),
                ]
            case Code.CALL_NOTES:
                return [Fix("Read the call notes", link="#calls")]
            case Code.CHANNEL_OFF:
                return self._auto_send()
            case Code.NOT_EARNED | Code.SPOT_CHECK:
                return self._reviews(code)
            case Code.PAUSED:
                return self._resume()
            case Code.FACT_CHANGED | Code.GATE_ERROR | Code.LOOKUP:
                return [REDRAFT]
            case Code.FOR_A_PERSON | Code.POSTED | Code.LANGUAGE | Code.INSTRUCTION | Code.FOLLOW_UP:
                return [EDIT]
        return []

    def _verdict_on_trigger(self) -> list[Fix]:
        fair = Fix("It was fair to escalate", action="review", values={"fair": "true"})
        unfair = Fix("It was unfair", action="review", values={"fair": "false"})
        if self.draft.trigger_was_fair is None:
            return [fair, unfair]
        if self.draft.trigger_was_fair:
            return [Fix("Marked as fair."), replace(unfair, label="Change")]
        return [Fix("Marked as unfair."), replace(fair, label="Change")]

    def _prices(self) -> list[Fix]:
        priced = (
            fact for fact in self._cited() if amounts(fact.text) and not fact.source.prices_may_be_quoted
        )
        if fact := next(priced, None):
            return [self._managers("Let this Source's prices be quoted", "knowledge_source", fact.source_id)]
        return [EDIT]

    def _directive(self) -> list[Fix]:
        recalled = recall(self.thread.mailbox, self.thread.contact, self.thread.channel)
        text = self.draft.revisions.earliest("number").text
        broken = (one.row for one in recalled if directives([one]).broken_by(text))
        row = directives(recalled).review or next(broken, None)
        return [self._admin("Open the memory", "memory_memory", row.pk)] if row else [REDRAFT]

    def _auto_send(self) -> list[Fix]:
        policy = Policy.of(self.thread.workspace)
        if policy.auto_sends(self.thread.channel):
            return [Fix("It is on now.")]
        # The toggle is the fix only if the reply was otherwise good enough.
        alone = self.draft.code == Code.CHANNEL_OFF
        return [self._managers("Turn on auto-send", "autonomy_policy", policy.pk)] if alone else []

    def _reviews(self, code: str) -> list[Fix]:
        if self.draft.code != code:
            return []
        advice = Fix("Send it, correct it or discard it.")
        if self.request.role != Role.MANAGER:
            return [advice]
        policy = Policy.of(self.thread.workspace)
        return [advice, self._admin("See the reviews", "autonomy_policy", policy.pk)]

    def _resume(self) -> list[Fix]:
        if self.thread.automation != Automation.ON:
            return [Fix("Resume", action="automation", values={"automation": Automation.ON})]
        if not self.thread.mailbox.agent_on:
            return [self._managers("Turn the mailbox's agent on", "mail_mailbox", self.thread.mailbox_id)]
        if self.thread.stage in TERMINAL_STAGES:
            return [Fix("Reopen", action="stage", values={"stage": Stage.OPEN})]
        return [REDRAFT]

    def _cited(self) -> list[Fact]:
        cited = Fact.objects.filter(versions__citations__sentence__revision__draft=self.draft)
        return list(cited.select_related("source").defer("embedding", "words", "source__text"))

    def _admin(self, label: str, model: str, pk: object = None) -> Fix:
        url = reverse(f"admin:{model}_change", args=[pk]) if pk else reverse(f"admin:{model}_add")
        back = f"{self.thread.get_absolute_url()}?{self.request.GET.urlencode()}"
        return Fix(label, link=f"{url}?{urlencode({'next': back})}")

    def _managers(self, label: str, model: str, pk: object) -> Fix:
        if self.request.role == Role.MANAGER:
            return self._admin(label, model, pk)
        return Fix(f"A manager can {label[0].lower()}{label[1:]}.")
