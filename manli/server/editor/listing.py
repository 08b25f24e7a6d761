"""Finding pairs: the list beside the editor, the count of what is done, and which pair is next."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Literal

from manli._util.terminal import printable
from manli.formats.records import Record
from manli.formats.rows import string_of
from manli.server.editor.pairs import Pairs
from manli.server.editor.saving import CorrectionsFile

PAGE = 50
_PREVIEW_CHARS = 90


@dataclass(frozen=True)
class Query:
    search: str = ""
    show: Literal["all", "open", "accepted"] = "all"
    order: Literal["certainty", "input"] = "certainty"


class Listing:
    """The pairs that a query finds, in its order, as they are now."""

    def __init__(self, pairs: Pairs, file: CorrectionsFile, query: Query) -> None:
        self._pairs, self._entries, self._query = pairs, file.entries, query
        self._accepted = {k for k, entry in file.entries.items() if entry.is_accepted}
        self._done = self._accepted | pairs.skipped
        found = pairs.matching(query.search)
        if query.show == "accepted":
            found = [k for k in found if k in self._accepted]
        elif query.show == "open":
            found = [k for k in found if k not in self._done]
        self._key: Callable[[int], float] = pairs.certainty if query.order == "certainty" else int
        self.numbers = sorted(found, key=self._key)

    def page(self, start: int | None, around: int | None) -> dict[str, Any]:
        """From the place `start` in the list, or else the page that holds the pair `around`."""
        if start is None:
            start = self.numbers.index(around) if around in self.numbers else 0
        start = max(min(start, len(self.numbers) - 1), 0) // PAGE * PAGE
        return {
            "start": start,
            "size": PAGE,
            "found": len(self.numbers),
            "items": [self._item(k) for k in self.numbers[start : start + PAGE]],
            "pairs": len(self._pairs),
            "accepted": len(self._accepted),
            "skipped": len(self._pairs.skipped),
            "ranked": self._pairs.ranked,
            "is_read": self._pairs.is_read,
            "problem": self._pairs.problem and printable(self._pairs.problem),
        }

    def neighbour(self, number: int, step: int) -> int | None:
        """The pair after or before one, which need not be in the list itself."""
        here = self._key(number), number
        if step > 0:
            return next((k for k in self.numbers if (self._key(k), k) > here), None)
        return next((k for k in reversed(self.numbers) if (self._key(k), k) < here), None)

    def next_open(self, number: int, passed: Collection[int] = ()) -> int | None:
        """What to work on after a pair. Those that the user has `passed` over come last."""
        waiting = (k for k in self.numbers if k not in self._done)
        in_order = self._query.order == "input"
        return min(waiting, key=lambda k: k <= number if in_order else k in passed, default=None)

    def resumed(self) -> int | None:
        """Where the last step was taken, or what comes next if that accepted the pair."""
        last = max(self._entries, key=lambda k: self._entries[k].step, default=0)
        if last and last not in self._accepted:
            return last
        return self.next_open(last) or last or next(iter(self.numbers), None)

    def _item(self, number: int) -> dict[str, Any]:
        row, certainty = self._pairs[number], self._pairs.certainty(number)
        state = "begun" if number in self._entries else "new"
        if number in self._done:
            state = "accepted" if number in self._accepted else "skipped"
        text = string_of(row.source) if isinstance(row, Record) else str(row)
        return {
            "number": number,
            "id": printable(row.id[:_PREVIEW_CHARS]),
            "text": printable(" ".join(text[:_PREVIEW_CHARS].split())),
            "state": state,
            "certainty": round(certainty, 3) if math.isfinite(certainty) else None,
        }
