from typing import Any

from django import forms
from django.contrib.admin.views.autocomplete import AutocompleteJsonView
from django.contrib.auth.forms import AuthenticationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from unfold.sites import UnfoldAdminSite

from connect_site.workspaces import entrance, limits
from connect_site.workspaces.pages import client_of, refusals_in

UNUSED_PAGES = (
    "view_on_site",  # It looks any record up by its id, with no regard to the workspace.
    "search",
    "password_change_done",
)


class SignInForm(AuthenticationForm):
    template_name = "form.html"
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": "That address and password do not match an account."
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, label_suffix="", **kwargs)
        self.fields["username"].widget = forms.EmailInput({"autofocus": True, "autocomplete": "username"})

    def clean(self) -> dict[str, Any]:
        if self.request and not self.errors:
            who = self.cleaned_data["username"], client_of(self.request)
            with refusals_in(self):
                limits.SIGN_IN.count(*who)
                super().clean()
                limits.SIGN_IN.forgive(*who)
        return self.cleaned_data


class Choices(AutocompleteJsonView):
    def serialize_result(self, obj: Any, to_field_name: str) -> dict[str, str]:
        admin: Any = self.model_admin
        return {"id": str(obj.pk), "text": admin.as_choice(obj)}


class Site(UnfoldAdminSite):
    """Open to every member. What each may do there is for `OwnedAdmin` to say."""

    def __init__(self, name: str = "admin") -> None:
        super().__init__(name)
        self.login_form = SignInForm
        self.disable_action("delete_selected")  # It would go round the function that each removal must use.

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_authenticated

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return redirect("home")

    def app_index(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("home")

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return super().login(request, {"title": "Sign in", "button": "Sign in"})

    def autocomplete_view(self, request: HttpRequest) -> Any:
        return Choices.as_view(admin_site=self)(request)

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return entrance.change_password(request)

    def get_urls(self) -> list[URLPattern]:
        return [url for url in super().get_urls() if getattr(url, "name", "") not in UNUSED_PAGES]
