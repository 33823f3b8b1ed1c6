import json
import shutil

import numpy as np
import onnx
import psycopg
import pytest
from django.db import connection
from django.urls import reverse
from safetensors.numpy import save_file

from connect_site.ai import encoders
from connect_site.ai.downloads import ready_folder
from connect_site.errors import SetupError
from knowledge import background, facts, imports, reembedding, sources
from knowledge.models import Fact, Gap
from knowledge.nearest import nearest
from mail.terms import State
from tests.support.desk import ANSWER, UNKNOWN, fresh
from tests.support.running import database_url, eventually


def altered(folder, kind, **attributes):
    """The built-in model with one more operation on its output."""
    built_in = ready_folder(encoders.EMBEDDER)
    model = onnx.load(built_in / "model.onnx")
    model.graph.node.append(onnx.helper.make_node(kind, [model.graph.output[0].name], ["out"], **attributes))
    model.graph.output[0].name = "out"
    onnx.save(model, folder / "model.onnx")
    shutil.copy(built_in / "tokenizer.json", folder)
    return str(folder)


@pytest.fixture(scope="module")
def mirrored(tmp_path_factory):
    """As good as the built-in model, with every vector the opposite, so that any mixing of the two shows."""
    folder = tmp_path_factory.mktemp("mirrored")
    yield altered(folder, "Neg")
    shutil.rmtree(folder)


@pytest.fixture
def restart(db, settings):
    def stop():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock_all()")

    def restart(model):
        stop()
        settings.CONNECT_SEARCH_MODEL = model
        background.sweep()

    yield restart
    stop()


def all_are_current():
    stored = list(Fact.objects.all())
    wanted = encoders.embed_for_search([fact.statement for fact in stored])
    same = np.allclose([fact.embedding for fact in stored], wanted, atol=1e-4)
    return same and {fact.embedding_model for fact in stored} == {encoders.search_model()}


def test_facts_and_gaps_follow_the_model_there_and_back(desk, other_workspace, mirrored, restart):
    sources.add_text(other_workspace, "Help", "We close at noon.")
    desk.held()
    before, versions = Gap.objects.get(), set(Fact.objects.values_list("pk", "version"))
    for model, sign in ((mirrored, -1), ("", 1)):
        restart(model)
        assert reembedding.left() == Fact.objects.count() + 1
        desk.run()
        assert reembedding.left() == 0
        assert all_are_current()
        assert fresh(before).embedding == pytest.approx(sign * np.array(before.embedding), abs=1e-4)
    assert set(Fact.objects.values_list("pk", "version")) == versions


def test_a_mail_gets_the_same_match_before_during_and_after_the_change(desk, mirrored, restart, monkeypatch):
    monkeypatch.setattr(reembedding, "FACTS_AT_ONCE", 2)
    monkeypatch.setattr(background, "wake", lambda task: None)  # The steps are taken by hand.
    job, matches = reembedding.JOBS[1], [desk.mail().drafts.get().match]
    restart(mirrored)
    while True:
        matches.append(desk.mail(sender=f"{len(matches)}@post.example").drafts.get().match)
        assert ANSWER in [fact.text for fact in nearest(desk.mailbox, [ANSWER])]
        if not (first := job.due().first()):
            break
        job.step(first)
    assert len(matches) > 3
    assert matches == pytest.approx([matches[0]] * len(matches), abs=0.01)
    assert matches[0] > 0.8


def test_a_question_joins_its_gap_during_and_after_the_change(desk, mirrored, restart, settings):
    desk.held()
    settings.CONNECT_SEARCH_MODEL = mirrored
    desk.held(UNKNOWN, sender="bo@post.example")
    desk.held(UNKNOWN, sender="cy@post.example")
    assert Gap.objects.get(embedding_model=encoders.search_model()).askings.count() == 3


def test_replies_are_held_while_a_fact_has_the_vector_of_a_model_that_is_gone(desk, restart):
    desk.source.facts.exclude(text=ANSWER).update(embedding_model="an earlier release's")
    message = desk.mail()
    assert message.state == State.HELD
    assert ANSWER in message.drafts.get().latest().text
    restart("")
    desk.run()
    desk.mail(sender="bo@post.example")
    desk.run_later()
    assert len(desk.sent) == 1


def test_nothing_is_embedded_again_while_machines_disagree(desk, mirrored, restart, client, staff):
    client.force_login(staff)
    page, total = reverse("admin:knowledge_source_changelist"), Fact.objects.count()
    with psycopg.connect(database_url()) as other:
        other.execute(
            "SELECT pg_advisory_lock_shared(%s::int, %s::int)",
            [reembedding.MODELS_LOCK, reembedding._number()],
        )
        restart(mirrored)
        background.work_a_slice()
        assert reembedding.left() == total
        assert f"0 of {total} Facts and gaps" in (text := client.get(page).text)
        assert "every machine has the same" in text
    eventually(reembedding.workers_agree)
    background.work_a_slice()
    assert "search model has changed" not in client.get(page).text


def test_a_fact_corrected_during_a_step_keeps_the_vector_of_its_new_words(
    desk, mirrored, restart, monkeypatch
):
    restart(mirrored)
    embedded = reembedding.embedded

    def overtaken(texts):
        facts.correct(Fact.objects.get(text=ANSWER), "We sell ice cream.", by=None)
        return embedded(texts)

    monkeypatch.setattr(reembedding, "embedded", overtaken)
    desk.run()
    assert all_are_current()


def test_an_import_that_spans_the_change_mixes_no_vectors(workspace, mirrored, restart, monkeypatch):
    monkeypatch.setattr(imports, "EMBEDDED_AT_ONCE", 2)
    job = imports.add(workspace, "help.txt", b"Paddles float.\n\nWe close at noon.\n\nDogs are welcome.")
    while not fresh(job).embedded:
        imports.step(fresh(job))
    restart(mirrored)
    eventually(lambda: not background.work_for(workspace.pk))
    assert all_are_current()


def test_with_nothing_to_do_a_check_is_one_query_a_table(desk, django_assert_num_queries):
    with django_assert_num_queries(2):
        assert reembedding.left() == 0


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"tokenizer.json": None}, "It needs tokenizer.json"),
        ({"config.json": {"hidden_size": 768}}, "768 dimensions"),
        ({"config.json": [1]}, "config.json cannot be read"),
        ({"1_Pooling/config.json": {"pooling_mode_max_tokens": True}}, "max_tokens"),
        ({"model.onnx": None, "model.safetensors": {}}, "plain BertModel"),
        ({}, "cannot be used"),
    ],
)
def test_an_unsuitable_folder_is_refused_at_the_start(tmp_path, settings, files, cause):
    (tmp_path / "1_Pooling").mkdir()
    for name, content in ({"tokenizer.json": {}, "model.onnx": {}} | files).items():
        if content is not None:
            (tmp_path / name).write_text(json.dumps(content))
    settings.CONNECT_SEARCH_MODEL = str(tmp_path)
    with pytest.raises(SetupError, match=cause):
        encoders.download()


def test_a_checkpoint_that_knows_no_language_is_built_and_fails_the_trial(tmp_path, settings, monkeypatch):
    shutil.copy(ready_folder(encoders.EMBEDDER) / "tokenizer.json", tmp_path)
    monkeypatch.setenv("CONNECT_CACHE", str(tmp_path / "cache"))
    config = {"architectures": ["BertModel"], "hidden_act": "gelu", "hidden_size": 384}
    config |= {"num_attention_heads": 12, "num_hidden_layers": 0, "layer_norm_eps": 1e-12}
    (tmp_path / "config.json").write_text(json.dumps(config))
    shapes = {"word_embeddings.weight": (30522, 384), "position_embeddings.weight": (512, 384)}
    shapes |= {"token_type_embeddings.weight": (2, 384), "LayerNorm.weight": 384, "LayerNorm.bias": 384}
    random = np.random.default_rng(0)
    weights = {f"embeddings.{name}": random.random(shape, np.float32) for name, shape in shapes.items()}
    save_file(weights, tmp_path / "model.safetensors")
    settings.CONNECT_SEARCH_MODEL = str(tmp_path)
    with pytest.raises(SetupError, match="does not match plain English questions"):
        encoders.download()
