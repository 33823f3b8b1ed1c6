from concurrent.futures import ThreadPoolExecutor

from django.db.models import Min

from assistant.operating import standing
from assistant.operating.doctor.findings import Findings, ok, problem
from connect_site.ai.chat import ModelFailed, chat_for
from connect_site.ai.models import ChatModel
from connect_site.ai.probing import probe
from connect_site.runtime.health import worker_groups
from connect_site.runtime.pause import NOTICE, is_paused
from mail.connecting import checking
from mail.models import Thread
from mail.terms import State

LATE_SECONDS = 15 * 60
MAILBOXES_AT_ONCE = 8  # A silent server takes 25 seconds to give up on.


def workers() -> Findings:
    if groups := worker_groups():
        yield ok(f"{groups} group{' is' if groups == 1 else 's are'} running.")
    else:
        yield problem("None are running, so nothing is drafted or sent.", "Start `connect-mail serve`.")


def fetcher() -> Findings:
    if unwatched := list(standing.unwatched_mailboxes().values_list("address", flat=True)):
        yield problem(f"None is watching {', '.join(unwatched)}.", "Start `connect-mail serve`.")
    else:
        yield ok(
            "Every connected mailbox is watched." if standing.mailboxes() else "No mailbox is connected."
        )


def mailboxes() -> Findings:
    connected = list(standing.mailboxes().select_related("workspace").order_by("workspace__slug", "address"))
    with ThreadPoolExecutor(MAILBOXES_AT_ONCE) as pool:
        for mailbox, servers in zip(connected, pool.map(checking.check, connected), strict=True):
            name = f"{mailbox} in {mailbox.workspace.slug}"
            faults = {title: steps[-1] for title, steps in servers.items() if not steps[-1].passed}
            for title, fault in faults.items():
                fix = "Start that server, or have a manager correct its details under Mailboxes."
                yield problem(f"{name}. {title}: {fault.words}.", fix)
            if not faults:
                yield ok(f"{name} can read and send.")


def chat_models() -> Findings:
    tried = set()
    for workspace in standing.workspaces():
        whose = f"Of {workspace.slug}" if ChatModel.of(workspace).name else "The installation's"
        if whose not in tried and chat_for(workspace):
            tried.add(whose)
            try:
                yield ok(f"{whose}. {probe(workspace)}")
            except ModelFailed as failure:
                yield problem(f"{whose}. {failure}")
    if not tried:
        yield ok("No workspace uses one, so the built-in writer drafts.")


def backlog() -> Findings:
    queues = (
        (
            "Mails waiting",
            standing.waiting(),
            "received_at",
            "See that workers run, or add some: docs/scaling.md.",
        ),
        ("Replies in the outbox", standing.outbox(), "created_at", "See Workers, Mailbox and Pause here."),
    )
    for title, rows, since, fix in queues:
        seconds = standing.seconds_since(rows.aggregate(oldest=Min(since))["oldest"])
        words = f"{title}: {rows.count()}" + (
            f", the oldest for {seconds // 60:.0f} min." if seconds else "."
        )
        yield ok(words) if seconds < LATE_SECONDS else problem(words, fix)
    uncertain = Thread.objects.filter(workspace__in=standing.workspaces(), state=State.UNCERTAIN)
    if count := uncertain.count():
        yield problem(f"Replies that may or may not have left: {count}.", "Staff settle them under Failed.")


def pause() -> Findings:
    if is_paused():
        yield problem(NOTICE)
    else:
        yield ok("Sending is not paused.")
