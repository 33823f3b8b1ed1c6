"""The local models. Each opens on first use, and any thread may call any of them."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from django.conf import settings

from connect_site.ai import named
from connect_site.ai.downloads import PUBLISHED_GRAPH, Model, ready_folder
from connect_site.ai.sessions import open_session
from connect_site.errors import SetupError

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

EMBEDDER = Model("Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9", PUBLISHED_GRAPH)
RERANKER = Model("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a")
ENTAILER = Model("cross-encoder/nli-deberta-v3-small", "fa2804872c3b4bd748f38c0185cc85775361e735")
JUDGE = Model("google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2")
MAX_TOKENS = {EMBEDDER: 256, RERANKER: 512, ENTAILER: 512, JUDGE: 512}  # What each was trained on.

# Stored with each vector. If EMBEDDER's weights change, so must this, and rows are then embedded again.
EMBEDDING_MODEL: str = EMBEDDER.name
DIMENSIONS = 384

BATCH_TOKENS = 512  # On one core a larger batch is no faster, and only holds more memory.
MAX_PADDING = 0.1
MAX_CHARACTERS = 10_000  # Far more than any model reads, so a huge text is not tokenised in vain.
MOST_SIDE_BY_SIDE = 4
STATE_SIZE = 768
_YES, _NO, _UN = [4273, 2163], [150, 465], 73  # The judge's tokens, in both cases.
_TRIALS = {  # A search model must find each answer. They share no word, so that meaning has to do it.
    "Can I get my money back?": "Refunds are paid within 14 days.",
    "When do you open?": "Business hours: 9 am until 5 pm.",
    "How long will shipping take?": "Parcels arrive in about a week.",
    "May my dog come too?": "Pets are welcome.",
    "I forgot my password.": "Reset your login from the sign-in page.",
}


class Entailment(NamedTuple):
    entails: float
    contradicts: float


class Judgement(NamedTuple):
    """How the judge would begin its answer, in log odds."""

    yes: float  # Against "no".
    answerable: float  # Any other word against "unanswerable".
    state: NDArray[float32]  # What it chose that word from.


def embed(texts: Sequence[str]) -> NDArray[float32]:
    """One row of unit length for each text, by the built-in model, on which every threshold was fitted."""
    return _pooled(_run(EMBEDDER, [_clean(text) for text in texts]))


def embed_for_search(texts: Sequence[str]) -> NDArray[float32]:
    """The same by the search model. These vectors put rows in order, and nothing is judged by them."""
    return _searcher(given).embed(texts) if (given := _given()) else embed(texts)


def search_model() -> str:
    """The name that is stored with the vectors of `embed_for_search`."""
    return _files(given).name if (given := _given()) else EMBEDDING_MODEL


def rerank(question: str, passages: Sequence[str]) -> list[float]:
    """How well each passage fits the question, as a logit from about -11 to 11."""
    pairs = [(_clean(question), _clean(passage)) for passage in passages]
    return [float(logits[0, 0]) for logits in _run(RERANKER, pairs)]


def entail(pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
    """For each (premise, hypothesis), the probabilities that the first entails or contradicts the second."""
    import numpy as np

    results = []
    for logits in _run(ENTAILER, [(_clean(premise), _clean(claim)) for premise, claim in pairs]):
        odds = np.exp(logits[0] - logits[0].max())
        contradicts, entails, _neutral = odds / odds.sum()
        results.append(Entailment(float(entails), float(contradicts)))
    return results


def judge(prompts: Sequence[str]) -> list[Judgement]:
    """A batch would be no faster, so each prompt runs alone, on whichever core is free."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_SIDE_BY_SIDE)) as pool:
        return list(pool.map(_judged, map(_clean, prompts)))


def download() -> None:
    """Fetch and build the models that are missing, and refuse an unsuitable search model."""
    if given := _given():
        _Searcher(given)
    for model in MAX_TOKENS:
        ready_folder(model)


def load() -> None:
    """Open every model now, so that processes forked later share one copy."""
    for model in MAX_TOKENS:
        _encoder(model)
    if given := _given():
        _searcher(given)


@lru_cache(maxsize=1000)  # A redraft asks the same again.
def _judged(prompt: str) -> Judgement:
    import numpy as np

    (output,) = _run(JUDGE, [prompt])
    state, logits = output[0, :STATE_SIZE].copy(), output[0, STATE_SIZE:].astype(float)
    odds = np.exp(logits - logits.max())
    yes, answerable = odds[_YES].sum() / odds[_NO].sum(), np.delete(odds, _UN).sum() / odds[_UN]
    return Judgement(float(np.log(yes)), float(np.log(answerable)), state)


def _pooled(outputs: Sequence[NDArray[float32]]) -> NDArray[float32]:
    import numpy as np

    vectors = np.zeros((len(outputs), DIMENSIONS), np.float32)
    for row, tokens in enumerate(outputs):
        mean = tokens.mean(axis=0)
        vectors[row] = mean / np.linalg.norm(mean)
    return vectors


def _clean(text: str) -> str:
    """The tokenizer refuses the lone surrogates that badly encoded mail leaves behind."""
    return text[:MAX_CHARACTERS].encode(errors="replace").decode()


def _run(model: Model, inputs: Sequence[str | tuple[str, str]]) -> list[NDArray[float32]]:
    return _encoder(model).run(inputs) if inputs else []


class _Encoder:
    def __init__(self, tokenizer: Path, graph: Path, most_tokens: int) -> None:
        import tokenizers

        tokenizers.set_max_threads(1)  # A thread pool would not survive a fork.
        self.tokenizer = tokenizers.Tokenizer.from_file(str(tokenizer)).compile()
        self.session = open_session(graph)
        self.truncation = tokenizers.Truncation(most_tokens)
        self.inputs = [value.name for value in self.session.get_inputs()]

    def run(self, inputs: Sequence[str | tuple[str, str]]) -> list[NDArray[float32]]:
        """Each input's output, without padding, in the order given."""
        import numpy as np

        # A "[SEP]" in a customer's mail is text, not a separator.
        encodings = self.tokenizer.encode_batch(
            list(inputs), encode_special_tokens=True, padding=None, truncation=self.truncation
        )
        lengths = [len(encoding) for encoding in encodings]
        outputs = {}
        for batch in _batches(lengths):
            ids, types, mask = np.zeros((3, len(batch), lengths[batch[0]]), np.int64)
            for row, index in enumerate(batch):
                ids[row, : lengths[index]] = encodings[index].ids
                types[row, : lengths[index]] = encodings[index].type_ids
                mask[row, : lengths[index]] = 1
            feed = {"input_ids": ids, "token_type_ids": types, "attention_mask": mask}
            output = self.session.run(None, {name: feed[name] for name in self.inputs})[0]
            outputs.update({index: output[row, : lengths[index]] for row, index in enumerate(batch)})
        return [outputs[index] for index in range(len(inputs))]


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Indexes grouped by like length, longest first, since padding costs as much as text."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        width = lengths[batch[0] if batch else index]
        if batch and (width * (len(batch) + 1) > BATCH_TOKENS or lengths[index] < width * (1 - MAX_PADDING)):
            yield batch
            batch = []
        batch.append(index)
    yield batch


_opened: dict[Model, _Encoder] = {}
_opening: dict[Model, threading.Lock] = {}
os.register_at_fork(after_in_child=_opening.clear)  # A lock held at the fork would never be released.


def _encoder(model: Model) -> _Encoder:
    with _opening.setdefault(model, threading.Lock()):
        if model not in _opened:
            folder = ready_folder(model)
            try:
                _opened[model] = _Encoder(folder / "tokenizer.json", folder / "model.onnx", MAX_TOKENS[model])
            except Exception as error:  # Neither library gives its errors a common base.
                raise SetupError(
                    f"Cannot open the model {model.name}: {error}\n"
                    f"Delete {folder}, and Connect will fetch it again."
                ) from error
        return _opened[model]


class _Searcher:
    """The operator's own search model, which has to pass a trial before any row is given to it."""

    def __init__(self, given: str) -> None:
        self.files = _files(given)
        try:
            self.encoder = _Encoder(self.files.tokenizer, self.files.graph, MAX_TOKENS[EMBEDDER])
            self._try()
        except Exception as error:
            raise _unsuitable(given, error) from error

    def embed(self, texts: Sequence[str]) -> NDArray[float32]:
        outputs = self.encoder.run([_clean(text) for text in texts]) if texts else []
        return _pooled([tokens[:1] for tokens in outputs] if self.files.by_first_token else outputs)

    def _try(self) -> None:
        (longest,) = self.encoder.run(["word " * MAX_TOKENS[EMBEDDER]])
        if longest.shape[1:] != (DIMENSIONS,):
            raise SetupError(f"It does not give {DIMENSIONS} dimensions for each token.")
        likeness = self.embed(list(_TRIALS)) @ self.embed(list(_TRIALS.values())).T
        if list(likeness.argmax(axis=1)) != list(range(len(_TRIALS))):
            raise SetupError("It does not match plain English questions with their answers.")


_searcher = cache(_Searcher)


@cache
def _files(given: str) -> named.Named:
    try:
        return named.find(given, DIMENSIONS)
    except (SetupError, OSError, RuntimeError) as error:  # The last is for a ~name that is no user.
        raise _unsuitable(given, error) from error


def _given() -> str:
    given = settings.CONNECT_SEARCH_MODEL.strip()
    return "" if given in (EMBEDDER.name, f"{EMBEDDER.name}@{EMBEDDER.revision}") else given


def _unsuitable(given: str, error: Exception) -> SetupError:
    return SetupError(
        f"CONNECT_SEARCH_MODEL names {given}, which cannot be used. {error}\n"
        "Name another sentence-embedding model, or unset it to use the built-in one."
    )
