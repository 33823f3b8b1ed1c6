from django.http import HttpResponse

from connect_site.workspaces.pages import page
from connect_site.workspaces.scoping import MemberRequest, members_only
from mail.models import Mailbox
from mail.terms import Channel
from memory.directives import directives
from memory.forms import AppliesForm
from memory.recall import recall
from memory.tags import LANGUAGES


@members_only
def what_applies(request: MemberRequest) -> HttpResponse:
    mailboxes = Mailbox.within(request.workspace).order_by("created_at")
    asked = {"mailbox": mailboxes.values_list("pk", flat=True).first(), "channel": Channel.EMAIL}
    form = AppliesForm(asked | request.GET.dict(), workspace=request.workspace)
    context = {"title": "What applies", "form": form, "has_mailbox": bool(asked["mailbox"])}
    if form.is_valid():
        recalled = recall(**form.cleaned_data)
        in_force = directives(recalled)
        context |= {"recalled": recalled, "in_force": in_force, "language": LANGUAGES.get(in_force.language)}
    return page(request, "memory/applies.html", context)
