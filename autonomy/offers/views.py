from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from autonomy.gaps.waiting import waiters
from autonomy.models import Offer
from autonomy.offers import deciding
from autonomy.offers.forms import OfferForm, forms_for
from connect_site.workspaces.pages import page, refusals_in, reporting
from connect_site.workspaces.scoping import MemberRequest, members_only, owned_or_404
from knowledge.models import Gap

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
            return redirect(_onward(form, _back(request, form.offer)))
    if not Offer.waiting(request.workspace).filter(pk=pk).exists():
        messages.error(request, str(next(iter(form.non_field_errors()), "This offer is no longer open.")))
        return redirect(_back(request, form.offer))
    return page(request, "offers/offers.html", {"title": "Offers", "offers": [form]})


@members_only
@require_POST
def dismiss(request: MemberRequest, pk: UUID) -> HttpResponse:
    offer = owned_or_404(request, Offer, pk)
    with reporting(request, "Dismissed. It will not be offered again."):
        deciding.dismiss(offer, by=request.user)
    return redirect(_back(request, offer))


def _onward(form: OfferForm, back: str) -> str:
    """By way of the customers who were told the old Fact or who waited on the gap, if there are any."""
    offer = form.offer
    if offer.fact_id:
        return f"{reverse('fact-told', args=[offer.fact_id])}?{urlencode({'next': back, 'if_any': '1'})}"
    gap = Gap.objects.filter(askings=offer.asking_id).first() if form.closes_gap else None
    if gap and gap.answer_id and waiters(gap):
        return f"{reverse('gap-answered', args=[gap.pk])}?{urlencode({'next': back})}"
    return back


def _back(request: MemberRequest, offer: Offer) -> str:
    """The thread or the page that showed the offer, with its view and filters."""
    thread = offer.reply.thread if offer.reply and request.POST.get("from") == "thread" else None
    return f"{thread.get_absolute_url() if thread else reverse('offers')}?{request.GET.urlencode()}".rstrip(
        "?"
    )
