from typing import Any

from django.http import HttpResponse

from assistant.dashboard import charts, tallies
from assistant.dashboard.figures import Breakdown, Figures
from assistant.dashboard.measures import EDITS, FIRST_REPLIES, GAPS, HOLDS, MAIL, SPEND
from assistant.dashboard.periods import LENGTHS, Period
from connect_site.workspaces.pages import page
from connect_site.workspaces.scoping import MemberRequest, has_role, members_only

USUAL_LENGTH = 30


@members_only
def dashboard(request: MemberRequest) -> HttpResponse:
    length = next((one for one in LENGTHS if str(one) == request.GET.get("days")), USUAL_LENGTH)
    behind = tallies.is_behind(request.workspace)
    figures = Figures(request.workspace, Period.until_today(length, request.workspace.zone))
    context = {"title": "Dashboard", "lengths": LENGTHS, "length": length, "behind": behind}
    return page(request, "dashboard/dashboard.html", context | _mail(figures) | _spend(request, figures))


def _mail(figures: Figures) -> dict[str, Any]:
    mail, edits = figures.of(MAIL), figures.of(EDITS)
    holds, replies = figures.of(HOLDS, ranked=True), figures.of(FIRST_REPLIES)
    automatic, dropped = mail.part("automatic"), mail.part("dropped")
    return {
        "period": figures.period,
        "mail": mail,
        "by_day": charts.columns(figures.mail_by_day()),
        "automatic": automatic,
        "automatic_share": _share(automatic.count, mail.total.count - dropped.count),
        "dropped": dropped,
        "dropped_share": _share(dropped.count, mail.total.count),
        "holds": {"measure": HOLDS, "total": holds.total, "bars": charts.bars(holds.parts)},
        "replies": {"measure": FIRST_REPLIES, "total": replies.total, "bars": _bars_if_any(replies)},
        "median_reply": figures.median_reply(),
        "edits": {"measure": EDITS, "total": edits.total, "bars": _bars_if_any(edits)},
        "edited": edits.part("edited"),
        "edited_share": _share(edits.part("edited").count, edits.total.count),
        "gaps": {"measure": GAPS, "bars": charts.bars(figures.top_gaps())},
    }


def _spend(request: MemberRequest, figures: Figures) -> dict[str, Any]:
    if not has_role(request, SPEND.role):
        return {}
    spend = figures.of(SPEND, ranked=True)
    return {"spend": {"measure": SPEND, "total": spend.total, "bars": charts.bars(spend.parts, by="amount")}}


def _bars_if_any(breakdown: Breakdown) -> list[charts.Bar]:
    return charts.bars(breakdown.parts) if breakdown.total.count else []


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.0%}" if whole else ""
