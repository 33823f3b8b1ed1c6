import os
import signal
import threading
from contextlib import suppress

READY_PIPE = "SUPERVISOR_PIPE"  # The variable in which a child is told where to say that it is ready.


def stop_on_signal() -> threading.Event:
    """An event that SIGINT, SIGTERM or a closed terminal sets."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # Honours nohup.
            # From a thread, because the handler may interrupt `wait` while that holds the event's lock.
            signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    return stop


def say_ready() -> None:
    """Tells the supervisor, if there is one. Only the first call does."""
    if pipe := os.environ.pop(READY_PIPE, ""):
        with suppress(OSError):
            os.write(int(pipe), b".")
