"""All of Connect fits a small machine: its memory at work, and the models that it downloads."""

from collections import Counter

import httpx2
from huggingface_hub import get_hf_file_metadata, hf_hub_url

from connect_site.ai import encoders
from mail.models import Message, Thread
from mail.terms import State
from tests.benchmarks import ferries
from tests.benchmarks.memory import GB, memory_of
from tests.support.running import database_url, eventually, started
from tests.support.visiting import as_user

WORKERS, MAILS, LEAST_EACH = 4, 32, 2
MEMORY_TARGET, DOWNLOAD_TARGET = 3, 2


def test_connect_with_four_workers_fits_in_memory(transactional_db, workspace, manager, mailroom, tmp_path):
    ferries.set_up(workspace, mailroom)
    options = {"DATABASE_URL": database_url(), "CONNECT_WORKERS": str(WORKERS)}
    with started("serve", tmp_path / "log", **options) as connect:
        for raw in ferries.mails(MAILS):
            mailroom.deliver(raw)
        worked = Message.objects.filter(ours=False).exclude(state=State.WAITING)
        eventually(lambda: worked.count() == MAILS)
        after_mail = memory_of(connect)
        try_a_question(connect, manager)
        after_trial = memory_of(connect)

    for when, size in ((f"{MAILS} mails", after_mail), ("“Try a question” as well", after_trial)):
        print(f"PSS with {WORKERS} workers, after {when}: {size / GB:.2f} GB (target < {MEMORY_TARGET} GB)")
    by_worker = Counter(Thread.objects.values_list("leased_by", flat=True))
    assert sum(count >= LEAST_EACH for count in by_worker.values()) == WORKERS
    assert not worked.filter(state=State.FAILED).exists()
    assert max(after_mail, after_trial) < MEMORY_TARGET * GB


def test_the_default_models_are_a_small_download():
    sizes = {
        model.short_name: sum(
            get_hf_file_metadata(hf_hub_url(model.name, name, revision=model.revision)).size
            for name in model.files
        )
        for model in encoders.MAX_TOKENS
    }
    each = ", ".join(f"{name} {size / GB:.2f}" for name, size in sizes.items())
    print(f"\nmodels: {sum(sizes.values()) / GB:.2f} GB (target < {DOWNLOAD_TARGET} GB): {each}")
    assert sum(sizes.values()) < DOWNLOAD_TARGET * GB


def try_a_question(connect, user):
    """This opens the models in the web process too."""
    session, token = as_user(user).cookies["sessionid"].value, "t" * 32
    headers = {"Cookie": f"sessionid={session}; csrftoken={token}", "X-CSRFToken": token}
    question = {"question": "How many dogs may one passenger bring?"}
    page = httpx2.post(f"{connect.url}/try/", data=question, headers=headers, timeout=120)
    assert "two dogs" in page.text
