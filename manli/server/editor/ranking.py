"""Reading and ranking the input in the background, whenever no request is running."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from manli.server.editor.pairs import Pairs

_FIRST_PAIRS = 100
_FIRST_SECONDS = 0.6
"""Of processor time."""
_ROWS_AT_ONCE = 50
_SECONDS_BETWEEN_LOOKS = 0.1


def rank_first(pairs: Pairs) -> None:
    """Enough that the first pair shown is a doubtful one, and no more, since the user waits."""
    pairs.read_to(_FIRST_PAIRS)
    deadline = None
    while pairs.ranked < min(len(pairs), _FIRST_PAIRS):
        pairs.rank_next()
        # The first pair's time is that of loading the models.
        deadline = deadline or time.thread_time() + _FIRST_SECONDS
        if time.thread_time() > deadline:
            break


@contextmanager
def ranking_the_rest(pairs: Pairs, idle: threading.Event) -> Iterator[None]:
    """A busy thread would slow each request, so it works only while `idle` is set."""
    stop = threading.Event()

    def work() -> None:
        while not stop.is_set() and (not pairs.is_read or pairs.ranked < len(pairs)):
            if not idle.wait(_SECONDS_BETWEEN_LOOKS):
                continue
            if pairs.is_read:
                pairs.rank_next()
            else:
                pairs.read_to(len(pairs) + _ROWS_AT_ONCE)

    thread = threading.Thread(target=work, name="manli-ranking", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        # A pipe that is still open may never give its next row.
        thread.join(None if pairs.is_read else 1)
