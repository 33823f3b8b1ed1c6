from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from autonomy.models.offers import Offer
from autonomy.offers import deciding
from autonomy.offers.forms import OfferForm, forms_for
from connect_site.workspaces.pages import page, refusals_in, reporting
from connect_site.workspaces.scoping import MemberRequest, members_only, owned_or_404

PAGE_SIZE = 20


@members_only
def offers(request: MemberRequest) -> HttpResponse:
    waiting = Offer.waiting(request.workspace).order_by("-created_at", "pk")
    shown = Paginator(waiting, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"title": "Offers", "offers": forms_for(shown.object_list), "shown": shown}
    return page(request, "offers/offers.html", context)


@members_only
@require_POST
def accept(request: MemberRequest, pk: UUID) -> HttpResponse:
    form = OfferForm(owned_or_404(request, Offer, pk), request.POST)
    if form.is_valid():
        with refusals_in(form):
            messages.success(request, deciding.accept(form.offer, **form.cleaned_data, by=request.user))
            return _back(request, form.offer)
    if not Offer.waiting(request.workspace).filter(pk=pk).exists():
        messages.error(request, str(next(iter(form.non_field_errors()), "This offer is no longer open.")))
        return _back(request, form.offer)
    return page(request, "offers/offers.html", {"title": "Offers", "offers": [form]})


@members_only
@require_POST
def dismiss(request: MemberRequest, pk: UUID) -> HttpResponse:
    offer = owned_or_404(request, Offer, pk)
    with reporting(request, "Dismissed. It will not be offered again."):
        deciding.dismiss(offer, by=request.user)
    return _back(request, offer)


def _back(request: MemberRequest, offer: Offer) -> HttpResponse:
    """To the thread or the page that showed the offer, with its view and filters."""
    thread = offer.reply.thread if offer.reply and request.POST.get("from") == "thread" else None
    response = redirect(thread or "offers")
    if query := request.GET.urlencode():
        response["Location"] += f"?{query}"
    return response
