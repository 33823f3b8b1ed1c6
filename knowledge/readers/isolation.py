"""Runs a reader in a process of its own, so that one that hangs, swells or crashes harms nothing else.

Workers are daemonic and may not have `multiprocessing` children. The process gets no settings and no secrets.
"""

import gc
import json
import logging
import math
import pkgutil
import resource
import signal
import subprocess
import sys
import warnings
from pathlib import Path

from connect_site.errors import Refused
from knowledge.readers.contents import Contents
from knowledge.readers.limits import LARGEST_FILE, MOST_MEMORY, megabytes

logger = logging.getLogger(__name__)

DAMAGED = "it is damaged, or saved in a way that Connect does not know. Open it and save it again."
_START = f"import sys; sys.path[:] = sys.argv[4:]; from {__name__} import serve; serve(*sys.argv[1:4])"
_ROOT = str(Path(__file__).parents[2])
_SWOLLEN = 3  # An exit code.
_LOGGED = 2000
_OBJECTS_PER_COLLECTION = 100_000  # Readers keep most of what they make, so looking often is wasted.


def read_apart(reader: str, content: bytes, *, seconds: float, memory: int = MOST_MEMORY) -> Contents:
    """`reader` is "module:function"."""
    command = [sys.executable, "-I", "-c", _START, reader, str(seconds), str(memory), _ROOT, *sys.path]
    slow = Refused(f"reading it took over {seconds:.0f} seconds. Split it into smaller files.")
    try:
        done = subprocess.run(command, input=content, capture_output=True, timeout=seconds, env={})
    except subprocess.TimeoutExpired:
        raise slow from None
    if done.returncode == -signal.SIGALRM:
        raise slow
    if done.returncode in (_SWOLLEN, -signal.SIGKILL):
        raise Refused(f"reading it took over {megabytes(memory)} of memory. Split it into smaller files.")
    if done.returncode:
        logger.warning("%s ended with %s", reader, done.returncode)
        logger.info("%s", done.stderr[-_LOGGED:])  # It may quote the file.
        raise Refused(DAMAGED)
    answer = json.loads(done.stdout)
    if isinstance(answer, str):
        raise Refused(answer)
    return Contents(*answer)


def serve(reader: str, seconds: str, memory: str) -> None:
    """The other side: a file on standard input, and its contents or a refusal on standard output."""
    signal.alarm(math.ceil(float(seconds)) + 1)  # In case whoever waits for us is killed first.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_AS, (int(memory), int(memory)))
    sys.modules["numpy"] = None  # type: ignore[assignment]  # openpyxl would load it, with a thread a core.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    logging.disable()
    warnings.simplefilter("ignore")
    try:
        contents = pkgutil.resolve_name(reader)(sys.stdin.buffer.read())
        if len(contents.text) > LARGEST_FILE:
            raise Refused(f"it holds over {megabytes(LARGEST_FILE)} of text. Split it into smaller files.")
        json.dump(contents, sys.stdout)
    except Refused as cause:
        json.dump(str(cause), sys.stdout)
    except MemoryError:
        sys.exit(_SWOLLEN)
