"""An import costs little more than its embedding, and grows no faster than its input."""

import statistics
import subprocess
import sys
import time
from itertools import groupby
from typing import NamedTuple

import pytest

from connect_site.ai.encoders import embed
from knowledge.models import Fact, Source
from tests.benchmarks import catalogue
from tests.benchmarks.memory import postgres
from tests.knowledge.readers.making import at, pdf
from tests.support.running import COMMAND, database_url

FACTS_A_PAGE = 20
SMALL, LARGE, ENCODER_TARGET = 100, 1000, 1.5
SAMPLE = 64
# A process of its own, so that the peak is this command's and not that of an earlier one.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


def pages(count):
    lines = catalogue.lines(count * FACTS_A_PAGE)
    for start in range(0, len(lines), FACTS_A_PAGE):
        page = groupby(lines[start : start + FACTS_A_PAGE], lambda line: line.heading)
        yield [(heading.replace(" > ", ": "), [line.text for line in section]) for heading, section in page]


def as_markdown(page):
    return "".join(f"## {heading}\n\n" + "\n\n".join(texts) + "\n\n" for heading, texts in page)


def one_file(folder, count):
    (folder / "help.md").write_text("".join(map(as_markdown, pages(count))))


def many_files(folder, count):
    for number, page in enumerate(pages(count)):
        (folder / f"page-{number}.md").write_text(as_markdown(page))


def one_pdf(folder, count):
    def typeset(page):
        lines = [
            line for heading, texts in page for line in [(heading, 11, True), *((t, 6, False) for t in texts)]
        ]
        escaped = [(text.replace("(", r"\(").replace(")", r"\)"), *font) for text, *font in lines]
        return "".join(at(30, 90 + 22 * row, *line) for row, line in enumerate(escaped))

    (folder / "help.pdf").write_bytes(pdf(*map(typeset, pages(count))))


class Run(NamedTuple):
    seconds: float  # Of processor time: the command's, its reader's and Postgres's.
    megabytes: float
    facts: int
    encoder_seconds: float  # What the bare encoder took for each Fact, sampled while the import ran.


def imported(write, folder, count):
    Source.objects.all().delete()
    folder.mkdir()
    write(folder, count)
    texts = ["\n".join((heading, text)) for page in pages(count) for heading, part in page for text in part]
    server = postgres()
    before, samples = sum(server.cpu_times()[2:4]), []
    command = [sys.executable, "-c", MEASURE, COMMAND, "knowledge", "add", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as importing:
        # Side by side, since a busy neighbour slows a core by half even in processor time.
        while importing.poll() is None:
            start, began = len(samples) * 997 % max(1, len(texts) - SAMPLE), time.thread_time()
            vectors = embed(texts[start : start + SAMPLE])
            samples.append((time.thread_time() - began) / len(vectors))
            time.sleep(1.5)
        seconds, kilobytes = map(float, importing.stdout.read().split())
    time.sleep(0.5)  # Postgres counts a backend's time once it has gone.
    seconds += sum(server.cpu_times()[2:4]) - before
    return Run(seconds, kilobytes / 1024, Fact.objects.count(), statistics.mean(samples))


@pytest.mark.parametrize("write", [one_file, many_files, one_pdf])
def test_importing_grows_with_the_input_and_costs_little_more_than_the_encoder(
    transactional_db, workspace, tmp_path, monkeypatch, write
):
    monkeypatch.setenv("DATABASE_URL", database_url())
    embed(["So that loading the model is not in a sample."])
    start, small, large = (imported(write, tmp_path / str(count), count) for count in (1, SMALL, LARGE))
    # In units of the bare encoder's time for a Fact, and without the time that starting the command takes.
    starting = start.seconds / start.encoder_seconds
    costs = [run.seconds / run.encoder_seconds - starting for run in (small, large)]
    growth, against_encoder = costs[1] / costs[0], costs[1] / large.facts
    more_input = large.facts / small.facts
    print(f"\n{write.__name__}: {small.facts:,} → {large.facts:,} Facts, {more_input:.1f}× the input")
    print(
        f"  time: {small.seconds:.0f} s → {large.seconds:.0f} s, {growth:.1f}× (target ≤ {more_input:.1f}×)"
    )
    print(
        f"  peak memory: {small.megabytes:.0f} → {large.megabytes:.0f} MB ({start.megabytes:.0f} for a page)"
    )
    print(f"  against the bare encoder: {against_encoder:.2f}× (target ≤ {ENCODER_TARGET}×)")
    assert large.facts > 0.8 * LARGE * FACTS_A_PAGE
    assert large.megabytes / small.megabytes <= more_input
    assert growth <= more_input
    assert against_encoder <= ENCODER_TARGET
