"""Opening a pair, and taking a step on it. One thread at a time may call an Editor."""

import zlib
from dataclasses import replace
from functools import lru_cache
from typing import Any, Literal

from manli._util.terminal import printable
from manli.aligner import Aligner
from manli.errors import ConflictError, InputError, ManliError, SolverError, UsageError
from manli.formats.records import Record
from manli.formats.rows import RowError, tokens_of
from manli.pipeline.open_pair import OpenPair
from manli.report.markup import direction
from manli.server.editor import mending
from manli.server.editor.drafts import Choice, Draft
from manli.server.editor.pairs import Pairs
from manli.server.editor.saving import CorrectionsFile, Entry
from manli.text import Text, Tokens

Command = Literal["accept", "undo", "redo", "reset", "solve"]

_PAIRS_KEPT_OPEN = 4
_MOST_LINKS_AT_ONCE = 10_000


class StaleError(ManliError):
    """The step was meant for an earlier state of the pair."""


class Editor:
    def __init__(self, pairs: Pairs, file: CorrectionsFile, aligner: Aligner) -> None:
        self.pairs, self.file, self._aligner = pairs, file, aligner
        self._open = lru_cache(_PAIRS_KEPT_OPEN)(self._score)
        file.renumber(pairs.places_of({k: entry.record for k, entry in file.entries.items()}))

    def view(self, number: int) -> dict[str, Any]:
        """All that the page shows of a pair."""
        row = self.pairs[number]
        about = {"number": number, "id": printable(row.id)}
        try:
            pair, entry = self._open(number), self._entry(number)
        except (InputError, SolverError, ConflictError) as error:
            self.pairs.skipped.add(number)
            return about | {"error": printable(str(error))}
        label, draft = entry.record.label, entry.draft
        return about | {
            "label": None if label is None else printable(str(label)),
            "version": _version(entry),
            "accepted": draft.accepted,
            "can_undo": entry.current > 0,
            "can_redo": entry.current < len(entry.drafts) - 1,
            "source": _side(pair.texts.source, draft.closed_source),
            "target": _side(pair.texts.target, draft.closed_target),
            "links": _links(pair, draft),
            "forbidden": sorted(draft.forbidden),
        }

    def step(self, number: int, version: str, action: Choice | Command) -> None:
        """Take the step and save it, if the pair is still as the user saw it."""
        pair, entry = self._open(number), self._entry(number)
        if version != _version(entry):
            raise StaleError("this pair has changed since it was shown, perhaps in another tab")
        if isinstance(action, Choice):
            _check(action, entry.shape)
            changed = entry.then(mending.corrected(pair, entry.draft, action))
        elif action in ("undo", "redo"):
            current = entry.current + (1 if action == "redo" else -1)
            changed = replace(entry, current=current) if 0 <= current < len(entry.drafts) else entry
        elif action == "accept":
            changed = entry.then(replace(entry.draft, accepted=True))
        elif action == "solve":
            changed = entry.then(mending.solved_afresh(pair, entry.draft))
        else:
            changed = entry.then(mending.first_draft(pair, self._record(number)))
        if changed is not entry:
            self.file.save(number, changed)

    def _record(self, number: int) -> Record:
        """The input's record. Saved links count the saved tokens, however it is split today."""
        row, entry = self.pairs[number], self.file.entries.get(number)
        if isinstance(row, RowError):
            raise row
        if entry is None:
            return row
        saved = entry.record.source, entry.record.target
        if [_tokens(row.source), _tokens(row.target)] == list(map(_tokens, saved)):
            return row
        return replace(row, source=saved[0], target=saved[1], sure=None, possible=frozenset())

    def _score(self, number: int) -> OpenPair:
        record = self._record(number)
        return self._aligner.open_pair(record.source, record.target)

    def _entry(self, number: int) -> Entry:
        if entry := self.file.entries.get(number):
            return entry
        pair, record = self._open(number), self._record(number)
        source, target = (
            Tokens(text.string, text.tokens, text.offsets)
            for text in (pair.texts.source, pair.texts.target)
        )
        draft = mending.first_draft(pair, record)
        return Entry(replace(record, source=source, target=target), (draft.to_json(),))


def _tokens(side: str | Tokens) -> tuple[str, ...] | None:
    return None if isinstance(side, str) else side.tokens


def _version(entry: Entry) -> str:
    """With the tokens and links, since a tab may outlive its server, its input and its model."""
    texts = [tokens_of(side).tokens for side in (entry.record.source, entry.record.target)]
    return f"{entry.step}-{zlib.crc32(ascii([texts, entry.drafts[entry.current]]).encode()):x}"


def _check(choice: Choice, shape: tuple[int, int]) -> None:
    sides = {"source": choice.source, "target": choice.target}
    for (name, tokens), size in zip(sides.items(), shape, strict=True):
        if not tokens.issubset(range(size)):
            raise UsageError(f"{name}: a position is outside the {size} tokens")
        if not tokens and not (choice.kind == "unlink" and choice.only):
            raise UsageError(f"{name}: pick a word of each text")
    if len(choice.source) * len(choice.target) > _MOST_LINKS_AT_ONCE:
        raise UsageError(f"pick fewer words: one step makes at most {_MOST_LINKS_AT_ONCE:,} links")


def _side(text: Text, closed: frozenset[int]) -> dict[str, Any]:
    tokens = list(map(printable, text.tokens))
    return {"tokens": tokens, "direction": direction(text.string), "closed": sorted(closed)}


def _links(pair: OpenPair, draft: Draft) -> list[dict[str, Any]]:
    matches = mending.solve(pair, draft) + mending.solve(pair, Draft())
    shares = {link: match.confidence for match in matches for link in match.links}
    found = []
    for i, j in sorted(draft.links):
        maker = "user" if (i, j) in draft.chosen else "file" if (i, j) in draft.given else "model"
        share = shares.get((i, j)) if maker == "model" else None
        found.append(
            {
                "source": i,
                "target": j,
                "kind": "sure" if (i, j) in draft.sure else "possible",
                "by": maker,
                "confidence": None if share is None else round(share, 3),
            }
        )
    return found
