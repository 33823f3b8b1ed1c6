from copy import copy
from itertools import product

import pytest

from autonomy import drafts
from autonomy.gates import first_hold
from autonomy.models import Policy
from autonomy.trust import preview as previews
from autonomy.trust.preview import preview
from mail.models import Contact
from mail.terms import State
from tests.support.desk import ANGRY, QUESTION, UNKNOWN, fresh
from tests.support.posting import Poster
from tests.support.trials import drafted, gated, reviewed, set_policy
from tests.support.visiting import admin_url, as_user, submit, words


def proposing(workspace, **change):
    saved = Policy.of(workspace)
    proposed = copy(saved)
    vars(proposed).update(change)
    return preview(saved, proposed)


def pks(group):
    return {one.pk for one in group.drafts}


def policy_url(workspace):
    return admin_url("autonomy_policy_change", Policy.of(workspace))


def test_a_preview_equals_what_the_agent_then_does_with_the_same_mail(desk):
    poster = Poster(desk)
    desk.policy(auto_send_email=False, auto_send_form=False, threshold=100)
    texts = (QUESTION, "How long does delivery take?", "What does delivery cost?", UNKNOWN, ANGRY)
    mails = [desk.mail(text, sender=f"c{n}@post.example") for n, text in enumerate(texts)]
    mails.append(poster.worked())
    held = {mail: mail.drafts.get().pk for mail in mails}
    change = {"auto_send_email": True, "threshold": 60}
    foreseen = pks(proposing(desk.workspace, **change).released)

    set_policy(desk.workspace, **change)
    for mail in mails:
        drafts.redraft(mail.thread, by=None)
    desk.run()
    assert {pk for mail, pk in held.items() if fresh(mail).state == State.ANSWERED_AUTOMATICALLY} == foreseen
    assert len(foreseen) == len(desk.sent) == 2


def test_a_preview_equals_the_gates_whatever_the_settings_were_and_will_be(workspace):
    reviewed(workspace, 300, confidence=85)
    kinds = [
        {"confidence": confidence, "lead": lead, "channel": channel}
        for confidence, lead, channel in product((60, 85, 90), ("new", "lost"), ("email", "form"))
    ] + [{"lead": "closed"}, {"promise": True}, {"guided": True}]
    made = {}
    for then in ({"threshold": 95}, {"threshold": 50, "auto_send_email": True, "error_budget": 1}):
        set_policy(workspace, **then)
        made |= {drafted(workspace, **about).pk: about for about in kinds}
    Contact.objects.update(lead="qualified")

    went, sizes = set(), set()
    for threshold, email, form, limit in product((0, 85, 86), (True, False), (True, False), (None, 5)):
        change = {
            "threshold": threshold,
            "auto_send_email": email,
            "auto_send_form": form,
            "error_budget": limit,
        }
        found = proposing(workspace, **change)
        policy = set_policy(workspace, **change)
        goes = {pk for pk, about in made.items() if not first_hold(gated(policy, **about)[1])}
        assert (pks(found.going), pks(found.released), pks(found.held)) == (goes, goes - went, went - goes)
        went = goes
        sizes.add(len(goes))
    assert len(sizes) > 4


def test_a_change_is_previewed_before_it_is_saved(workspace, other_workspace, manager, model, monkeypatch):
    monkeypatch.setattr(previews, "RECENT", 4)
    set_policy(workspace, auto_send_email=True)
    _too_old, good, bad, unread, _unsure = (drafted(workspace, confidence=n) for n in (75, 75, 70, 72, 69))
    drafted(other_workspace, confidence=75)
    drafts.release(good, by=manager)
    drafts.discard(bad, by=manager)
    client, url = as_user(manager), policy_url(workspace)
    page = submit(client, url, threshold=70)
    assert "Of the last 4 drafts, 3 would now go out" in words(page)
    assert "Staff reviewed 2 of them, and corrected or discarded 1." in words(page)
    assert all(one.get_absolute_url() in page.text for one in (good, bad, unread))
    assert (Policy.of(workspace).threshold, model.prompts) == (80, [])
    submit(client, url, threshold=70, previewed="yes")
    assert Policy.of(workspace).threshold == 70


def test_a_change_that_moves_no_gate_is_saved_at_once(workspace, manager):
    drafted(workspace)
    submit(as_user(manager), policy_url(workspace), sensitive_topics="tides")
    assert Policy.of(workspace).topics == ["tides"]


@pytest.mark.parametrize(
    "typed", [{"error_budget": 0}, {"error_budget": 26}, {"threshold": "x"}, {"spot_checks": 0}]
)
def test_a_bad_setting_is_refused_on_the_form(workspace, manager, typed):
    drafted(workspace)
    page = submit(as_user(manager), policy_url(workspace), **typed)
    assert list(page.context["adminform"].form.errors) == list(typed)


def test_only_the_workspaces_managers_see_a_preview(workspace, staff, outsider):
    drafted(workspace)
    typed = {"threshold": 10, "spot_checks": 10, "automatic_line": "a", "acknowledgement": "b"}
    statuses = [as_user(user).post(policy_url(workspace), typed).status_code for user in (staff, outsider)]
    assert statuses == [403, 302]


def test_the_policy_page_leads_with_plain_words(workspace, manager):
    def page():
        return words(as_user(manager).get(policy_url(workspace)))

    assert "Too few reviews to tell: none yet" in page()
    reviewed(workspace, 29)
    assert "29 of 29 were sent unchanged" in page()
    assert "That is too few reviews to tell" in page()
    reviewed(workspace, 1)
    reviewed(workspace, 10, "corrected", confidence=65)
    drafted(workspace, confidence=65)
    drafted(workspace)
    shown = as_user(manager).get(policy_url(workspace))
    assert "at most 9.5% of such drafts are wrong" in words(shown)
    assert words(shown, "//tbody/tr[2]/*") == "60% 100% 40 10 38.7%"
    assert words(shown, "//tbody/tr[@aria-current]/*") == "80% now 50% 30 0 9.5%"
