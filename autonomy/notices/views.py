from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache

from autonomy.models import Subscription
from autonomy.notices.finding import DIGEST_HOUR
from connect_site.workspaces.models import Membership, User
from connect_site.workspaces.pages import Form, page
from mail.models import Mailbox


class AccountForm(Form):
    name = forms.CharField(label="Your name", max_length=200)
    pace = forms.ChoiceField(choices=Subscription.Pace.choices, widget=forms.RadioSelect)


@never_cache
@login_required
def account(request: Any) -> HttpResponse:
    member = Membership.objects.filter(workspace=request.workspace, user=request.user).first()
    subscription = Subscription.of(member) if member else None
    form = AccountForm(
        request.POST or None, initial={"name": request.user.name, "pace": subscription and subscription.pace}
    )
    if not subscription:
        del form.fields["pace"]
    if form.is_valid():
        User.objects.filter(pk=request.user.pk).update(name=form.cleaned_data["name"])
        Subscription.objects.filter(member=member).update(pace=form.cleaned_data.get("pace", ""))
        messages.success(request, "Saved.")
        return redirect("account")
    context = {
        "title": "My account",
        "form": form,
        "subscription": subscription,
        "digest_hour": DIGEST_HOUR,
        "can_send": Mailbox.objects.filter(workspace=request.workspace, connected=True).exists(),
    }
    return page(request, "notices/account.html", context)
