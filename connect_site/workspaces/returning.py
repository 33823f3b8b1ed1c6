"""`?next=` on an admin page, so that a fix link in the inbox leads back to its thread."""

from typing import Any

from django.http import HttpRequest, HttpResponseRedirect, QueryDict
from django.utils.http import url_has_allowed_host_and_scheme, urlencode
from unfold.admin import ModelAdmin
from unfold.views import ChangeList

NEXT = "next"
CARRIED = "_changelist_filters"  # Django hands this on from a list to a form, and from there to Delete.


def way_back(request: HttpRequest) -> str:
    """The path in `?next=`, if it is one of ours."""
    path = request.GET.get(NEXT) or QueryDict(request.GET.get(CARRIED)).get(NEXT) or ""
    ours = path.startswith("/") and path.isprintable() and url_has_allowed_host_and_scheme(path, None)
    return path if ours else ""


class ListWithNext(ChangeList):
    def get_filters_params(self, params: Any = None) -> dict[str, Any]:
        return {name: value for name, value in super().get_filters_params(params).items() if name != NEXT}


class ReturnsToNext(ModelAdmin):
    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> Any:
        return ListWithNext

    def get_preserved_filters(self, request: HttpRequest) -> str:
        back = way_back(request)
        return (
            urlencode({CARRIED: urlencode({NEXT: back})}) if back else super().get_preserved_filters(request)
        )

    def response_post_save_add(self, request: HttpRequest, obj: Any) -> HttpResponseRedirect:
        return _back(request) or super().response_post_save_add(request, obj)

    def response_post_save_change(self, request: HttpRequest, obj: Any) -> HttpResponseRedirect:
        return _back(request) or super().response_post_save_change(request, obj)


def _back(request: HttpRequest) -> HttpResponseRedirect | None:
    return HttpResponseRedirect(path) if (path := way_back(request)) else None
