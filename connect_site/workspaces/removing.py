"""The admin's page for taking a row away: one plain question, and one function that does it."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import ProtectedError, RestrictedError
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.text import Truncator
from unfold.admin import ModelAdmin

from connect_site.errors import Refused
from connect_site.workspaces.pages import Form, page, refusals_in
from connect_site.workspaces.returning import way_back


class AsksBeforeRemoving(ModelAdmin):
    delete_label = "Delete"

    def removal_warning(self, row: Any) -> str:
        return f"“{Truncator(str(row)).chars(200)}” will be deleted. This cannot be undone."

    def removal_form(self, request: Any, row: Any, data: Any) -> Form:
        return Form(data)

    def remove(self, request: Any, row: Any, form: Form) -> str:
        """Returns what to tell the user. If it raises `Refused`, the page shows why."""
        try:
            self.delete_model(request, row)
        except (ProtectedError, RestrictedError):
            raise Refused(f"This {self.opts.verbose_name} is in use, so it cannot be deleted.") from None
        return f"Deleted “{Truncator(str(row)).chars(80)}”."

    def delete_view(self, request: Any, object_id: str, extra_context: Any = None) -> HttpResponse:
        row = self.get_object(request, object_id)
        if not self.has_delete_permission(request, row):
            raise PermissionDenied(f"You cannot remove this {self.opts.verbose_name}.")
        if not row:
            return self._get_obj_does_not_exist_redirect(request, self.opts, object_id)
        back = way_back(request) or reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist")
        form = self.removal_form(request, row, request.POST if request.method == "POST" else None)
        if form.is_valid():
            with refusals_in(form):
                messages.success(request, self.remove(request, row, form))
                return redirect(back)
        context = {"warning": self.removal_warning(row), "form": form, "button": self.delete_label}
        return page(request, "admin/remove.html", {"title": str(row), "back": back, **context})
