"""The pages through which people get in: joining, and getting a new password."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache

from connect_site.workspaces import invitations, passwords, scoping
from connect_site.workspaces.forms import ChangePasswordForm, ForgottenForm, JoinForm, ResetForm
from connect_site.workspaces.models import User
from connect_site.workspaces.pages import Form, client_of, page, refusals_in

CLOSED = {
    "Accepted": "This invitation has already been used",
    "Revoked": "This invitation has been revoked",
    "Expired": "This invitation has expired",
}


@never_cache
def join(request: Any, token: str) -> HttpResponse:
    invitation = invitations.find(token)
    if not invitation or not invitation.is_open:
        why = CLOSED[invitation.status] if invitation else "Part of the link may be missing"
        return _dead_end(request, f"{why}. A manager can send you a new one.")
    has_account = User.objects.filter(email=invitation.email).exists()
    is_theirs = request.user.is_authenticated and request.user.email == invitation.email
    form = (Form if has_account else JoinForm)(request.POST if request.method == "POST" else None)
    if form.is_valid() and (is_theirs or not has_account):
        with refusals_in(form):
            if is_theirs:
                invitations.accept(invitation, request.user)
            else:
                login(request, invitations.accept_as_newcomer(invitation, **form.cleaned_data))
            scoping.enter(request, invitation.workspace)
            return redirect("home")
    context = {"invitation": invitation, "form": form, "must_sign_in": has_account and not is_theirs}
    return page(request, "registration/join.html", {"title": f"Join {invitation.workspace}", **context})


@never_cache
def forgot_password(request: HttpRequest) -> HttpResponse:
    form, asked = ForgottenForm(request.POST or None), False
    if form.is_valid():
        with refusals_in(form):
            passwords.ask_for_reset(form.cleaned_data["email"], client=client_of(request))
            asked = True
    title = "Check your mail" if asked else "Forgot your password?"
    return page(request, "registration/forgot.html", {"title": title, "form": form, "asked": asked})


@never_cache
def reset_password(request: HttpRequest, pk: UUID, token: str) -> HttpResponse:
    user = User.objects.filter(pk=pk).first()
    if not user or not passwords.admits(user, token):
        return _dead_end(request, "It has been used, or has expired. You can ask for a new one at Sign in.")
    form = ResetForm(request.POST or None)
    if form.is_valid():
        with refusals_in(form):
            login(request, passwords.reset(user, token, form.cleaned_data["password"]))
            messages.success(request, "Your password has been changed.")
            return redirect("home")
    context = {"title": "Choose a new password", "words": f"For {user.email}.", "button": "Save and sign in"}
    return page(request, "workspaces/door.html", {"form": form, **context})


def change_password(request: Any) -> HttpResponse:
    form = ChangePasswordForm(request.POST or None)
    if form.is_valid():
        with refusals_in(form):
            passwords.change(request.user, **form.cleaned_data, client=client_of(request))
            update_session_auth_hash(request, request.user)
            messages.success(request, "Your password has been changed, and your other devices signed out.")
            return redirect("account")
    return page(request, "registration/change_password.html", {"title": "Change password", "form": form})


def _dead_end(request: HttpRequest, words: str) -> HttpResponse:
    context = {"title": "This link does not work", "words": words}
    return page(request, "registration/dead_end.html", context, status=404)
