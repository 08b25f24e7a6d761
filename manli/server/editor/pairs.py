"""The input's pairs, which are read and ranked a little at a time while the user works."""

import logging
import math
import pickle
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import count

from manli.aligner import Aligner
from manli.alignment import Alignment
from manli.errors import ConflictError, InputError, SolverError
from manli.formats.records import Record
from manli.formats.rows import RecordOrError, RowError, string_of

logger = logging.getLogger("manli")

_PLAIN_MARKS = str.maketrans("‘’‚“”„–—", "'''\"\"\"--")


class Pairs:
    """Pairs are numbered from 1. One thread may read and rank while another looks."""

    def __init__(self, rows: Iterator[RecordOrError], aligner: Aligner) -> None:
        self._rows, self._aligner = rows, aligner
        # Pickled, since the tokens of 100,000 pairs would take most of a gigabyte as objects.
        self._packed: list[bytes] = []
        self._searched: list[str] = []
        self._certainties: list[float] = []
        self.skipped: set[int] = set()
        """The pairs that cannot be read or aligned."""
        self.is_read = False
        self.problem: str | None = None
        """Why the rest of the input could not be read."""

    def __len__(self) -> int:
        return len(self._packed)

    def __getitem__(self, number: int) -> RecordOrError:
        return pickle.loads(self._packed[number - 1])

    @property
    def ranked(self) -> int:
        return len(self._certainties)

    def certainty(self, number: int) -> float:
        """From 0 to 1, or infinite for a pair that is skipped or not ranked yet."""
        return self._certainties[number - 1] if number <= len(self._certainties) else math.inf

    def read_to(self, number: float) -> None:
        """Raises InputError only if there is no pair at all to show."""
        try:
            while len(self) < number and not self.is_read:
                if (row := next(self._rows, None)) is None:
                    self.is_read = True
                else:
                    self._add(row)
        except InputError as error:
            if not self._packed:
                raise
            # The cause may quote the text, which is kept out of the log.
            logger.warning("the input breaks off after %d pairs; the page says why", len(self))
            self.problem, self.is_read = str(error), True

    def _add(self, row: RecordOrError) -> None:
        words = [row.id]
        if isinstance(row, RowError):
            self.skipped.add(len(self) + 1)
        else:
            words += string_of(row.source), string_of(row.target)
            words += [] if row.label is None else [str(row.label)]
        self._searched.append(_folded(" ".join(words)))
        self._packed.append(pickle.dumps(row))

    def rank_next(self) -> None:
        number = self.ranked + 1
        row, certainty = self[number], math.inf
        if isinstance(row, Record):
            try:
                certainty = _certainty(self._aligner.align(row.source, row.target), row)
            except (InputError, SolverError, ConflictError):
                self.skipped.add(number)
        self._certainties.append(certainty)

    def matching(self, search: str) -> list[int]:
        """The pairs that have all the words, in their texts, id or label."""
        found, texts = list(range(1, len(self) + 1)), self._searched
        for word in _folded(search).split():
            # In tokenised text, spaces stand where nobody would type them: "do n't".
            spaces = 0 if word.isalnum() else -1
            found = [k for k in found if word in texts[k - 1].replace(" ", "", spaces)]
        return found

    def places_of(self, saved: Mapping[int, Record]) -> dict[int, int]:
        """Each saved pair's number in the input, which may have been sorted or extended since."""
        self.read_to(max(saved, default=0))
        places = {
            number: number
            for number, record in saved.items()
            if 1 <= number <= len(self) and _texts(self[number]) == _texts(record)
        }
        moved: dict[object, list[int]] = {}
        for number in sorted(saved.keys() - places.keys()):
            moved.setdefault(_texts(saved[number]), []).append(number)
        taken = set(places)
        for number in count(1):
            if len(places) == len(saved):
                break
            self.read_to(number)
            if number > len(self):
                lost = saved[min(saved.keys() - places.keys())]
                raise InputError(
                    f"{lost.place}: the input has no such pair, so these are the corrections of "
                    "another file; choose another -o"
                )
            if number not in taken and (waiting := moved.get(_texts(self[number]))):
                places[waiting.pop(0)] = number
        return places


def _texts(row: RecordOrError) -> tuple[str, str] | None:
    return (string_of(row.source), string_of(row.target)) if isinstance(row, Record) else None


def _certainty(alignment: Alignment, record: Record) -> float:
    """The F1 that the model expects of its links, or their F1 against the record's if lower.

    The weakest match alone says less: nearly every pair has one that is barely likely.
    """
    found = set(alignment.links)
    doubted = (edit for edit in alignment.edits if edit.confidence is not None)
    wrong, missed = sum((1 - (e.confidence or 0)) * len(e.links) for e in doubted), 0.0
    if (scores := alignment.link_scores) is not None:
        missed = float(scores.sum() - sum(scores[link] for link in found))
    certainty = _f1(len(found) - wrong, wrong + missed)
    if record.sure is None:
        return certainty
    allowed = record.links("possible")
    errors = len(found - allowed) + len(record.sure - found)
    return min(certainty, _f1(len(found & allowed), errors))


def _f1(right: float, errors: float) -> float:
    """Smoothed, so that a pair with no links and hardly a doubt is certain."""
    return (2 * right + 1) / (2 * right + 1 + errors)


def _folded(text: str) -> str:
    """Letter case, accents and the style of quotes make no difference to a search."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text).translate(_PLAIN_MARKS)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return text.casefold()
