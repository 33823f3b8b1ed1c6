import pytest

from mail import search
from mail.models import Thread


@pytest.mark.parametrize("many", [1, 2, 3, 4])
def test_a_word_finds_the_same_threads_whether_it_counts_as_rare_or_common(desk, monkeypatch, many):
    monkeypatch.setattr(search, "MANY_MATCHES", many)
    for name, text in {"ana": "A paddle?", "bo": "Two paddles?", "cy": "My paddle?", "di": "A tent?"}.items():
        desk.take(text, sender=f"{name}@post.example")
    threads = Thread.objects.exclude(contact__address="ana@post.example")

    found = search.matching_threads(desk.workspace, threads, "paddle")

    assert sorted(one.contact.address for one in found) == ["bo@post.example", "cy@post.example"]
