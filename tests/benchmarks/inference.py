"""A clock that runs only while this process is inside a local model."""

import time
from contextlib import contextmanager
from unittest.mock import patch

from connect_site.ai import encoders


@contextmanager
def timed():
    """Gives a list that gathers the start and end of every run of an ONNX session, in any thread."""
    encoders.load()
    import onnxruntime  # Only now, since the encoders first turn its telemetry off.

    spans, run = [], onnxruntime.InferenceSession.run

    def timed_run(*args, **options):
        start = time.perf_counter()
        try:
            return run(*args, **options)
        finally:
            spans.append((start, time.perf_counter()))

    with patch.object(onnxruntime.InferenceSession, "run", timed_run):
        yield spans


def in_sequence(spans):
    """The lengths of the spans, with those that ran side by side counted as one."""
    joined = []
    for start, end in sorted(spans):
        if joined and start < joined[-1][1]:
            joined[-1][1] = max(joined[-1][1], end)
        else:
            joined.append([start, end])
    return [end - start for start, end in joined]
