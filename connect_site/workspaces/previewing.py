"""Settings whose effect is shown before they are saved."""

from copy import copy
from typing import Any

from django import forms
from django.http import HttpResponse

from connect_site.workspaces.owned_admin import SettingsAdmin
from connect_site.workspaces.scoping import MemberRequest


class PreviewedAdmin(SettingsAdmin):
    def preview(self, request: MemberRequest, saved: Any, form: forms.ModelForm) -> HttpResponse | None:
        """A page that posts the form again with `previewed`, or None if there is nothing to show first."""
        raise NotImplementedError

    def change_view(self, request: MemberRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        unseen = request.method == "POST" and "previewed" not in request.POST
        if unseen and self.has_change_permission(request) and (saved := self.get_object(request, object_id)):
            form = self.get_form(request, saved, change=True)(request.POST, instance=copy(saved))
            # Not `is_valid`, which would save it.
            if not form.errors and (shown := self.preview(request, saved, form)):
                return shown
        return super().change_view(request, object_id, *args, **kwargs)
