from typing import Any

from django.contrib.auth.forms import AuthenticationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from unfold.sites import UnfoldAdminSite
from unfold.widgets import UnfoldAdminEmailInputWidget, UnfoldAdminPasswordWidget


class SignInForm(AuthenticationForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget = UnfoldAdminEmailInputWidget(
            {"autofocus": True, "autocomplete": "username"}
        )
        self.fields["password"].widget = UnfoldAdminPasswordWidget({"autocomplete": "current-password"})


class Site(UnfoldAdminSite):
    """Open to every member. What each may do there is for `OwnedAdmin` to say."""

    def __init__(self, name: str = "admin") -> None:
        super().__init__(name)
        self.login_form = SignInForm

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_authenticated

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return redirect("home")

    def app_index(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("home")

    def get_urls(self) -> list[URLPattern]:
        # This one looks any record up by its id, with no regard to the workspace.
        return [url for url in super().get_urls() if getattr(url, "name", "") != "view_on_site"]
