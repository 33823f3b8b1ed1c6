import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from connect_site.ai import encoders

QUESTION = "How long do I have to return an item?"
SHORT = "Returns are accepted within 30 days."
LONG = "The parcel leaves our warehouse on the next working day and goes by road. " * 22
LONG += "You have 14 days to return it."
ANSWERS_IT = "Does the passage answer the question?"
ANSWER_IT = 'Read this and answer the question. If the question is unanswerable, say "unanswerable".'


def test_alike_texts_get_close_unit_vectors():
    vectors = encoders.embed(["return a tent", "opening hours", "send back my tent"])
    assert (vectors.shape, vectors.dtype) == ((3, encoders.DIMENSIONS), np.float32)
    assert vectors @ vectors[0] == pytest.approx([1, 0.1268, 0.7661], abs=1e-3)


def test_the_built_graphs_give_what_the_reference_implementation_gives():
    """The figures are from transformers on torch. LONG reaches DeBERTa's logarithmic distances."""
    assert encoders.rerank(QUESTION, [SHORT, LONG]) == pytest.approx([5.7426, -7.9196], abs=1e-3)
    short, long = encoders.entail([(text, "You can return items within 30 days.") for text in (SHORT, LONG)])
    assert [*short, *long] == pytest.approx([0.9963, 0.0001, 0.1572, 0.1852], abs=1e-3)


def test_the_judge_tells_an_answer_from_a_passage_that_has_none():
    passages = (SHORT, "The shop is beside the station.")
    asked = encoders.judge([f"Passage: {one}\n\nQuestion: {QUESTION}\n\n{ANSWERS_IT}" for one in passages])
    assert asked[0].yes > 1 > -1 > asked[1].yes
    read = encoders.judge([f"{ANSWER_IT}\n\n{one}\n\n{QUESTION}" for one in passages])
    assert read[0].answerable > 1 > -1 > read[1].answerable


def test_a_score_does_not_depend_on_its_batch():
    pairs = [(SHORT, "You can return it."), ("We open at nine on every day.", "We are never open at all.")]
    alone = [encoders.entail([pair])[0] for pair in pairs]
    assert np.array(encoders.entail(pairs)) == pytest.approx(np.array(alone), abs=1e-4)


def test_nothing_in_gives_nothing_out():
    assert encoders.embed([]).shape == (0, encoders.DIMENSIONS)
    assert encoders.rerank(QUESTION, []) == encoders.entail([]) == encoders.judge([]) == []


@pytest.mark.parametrize("text", ["", "\ud800\0", "</s> [SEP]", "word " * 50_000], ids=len)
def test_any_text_can_be_encoded(text):
    assert np.linalg.norm(encoders.embed([text])) == pytest.approx(1, abs=1e-4)
    assert np.isfinite(encoders.judge([text])[0].yes)


def test_threads_can_share_a_model():
    with ThreadPoolExecutor(4) as pool:
        scores = list(pool.map(lambda _: encoders.rerank(QUESTION, [SHORT]), range(8)))
    assert scores == [encoders.rerank(QUESTION, [SHORT])] * 8


def test_a_child_forked_after_loading_can_use_the_models():
    encoders.load()
    expected = encoders.rerank(QUESTION, [SHORT] * 4)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(encoders.rerank, (QUESTION, [SHORT] * 4)).get(timeout=60) == expected


def test_importing_loads_no_heavy_library():
    script = "import sys, connect_site.ai.encoders; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "onnx", "onnxruntime", "tokenizers", "huggingface_hub"} & set(loaded.split())
