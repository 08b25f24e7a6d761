"""The file of corrections: a line for each pair that was worked on, in the input's order.

Each step replaces the whole file, so at any moment it is complete and any reader can take it.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from manli._util.files import replace_file
from manli.errors import InputError, ManliError, UsageError
from manli.formats.json_records import object_record
from manli.formats.json_values import loads
from manli.formats.opening import InputFile, open_input
from manli.formats.options import ReadOptions
from manli.formats.records import Record
from manli.formats.rows import filled, tokens_of
from manli.formats.writers import json_line, json_object
from manli.limits import Limits
from manli.server.editor.drafts import Draft

_OWN_KEYS = ("number", "accepted", "editor")
_MOST_DRAFTS = 100
_MOST_HISTORY_CHARS = 500_000


class SaveError(ManliError):
    """A step was not saved, and the file is as it was."""


@dataclass(frozen=True)
class Entry:
    """A pair that was worked on, with its drafts for undo and redo."""

    record: Record
    """With the tokens that the links count."""
    drafts: tuple[Mapping[str, Any], ...]
    """As `Draft.to_json` gives them."""
    current: int = 0
    step: int = 0
    """When it was last changed, counted in steps on any pair of the file."""

    @property
    def shape(self) -> tuple[int, int]:
        return len(tokens_of(self.record.source)), len(tokens_of(self.record.target))

    @property
    def draft(self) -> Draft:
        return Draft.from_json(self.drafts[self.current], self.shape)

    @property
    def is_accepted(self) -> bool:
        return self.drafts[self.current].get("accepted") is True

    def then(self, draft: Draft) -> "Entry":
        if draft == self.draft:
            return self
        drafts = [*self.drafts[: self.current + 1], draft.to_json()][-_MOST_DRAFTS:]
        while len(drafts) > 2 and len(str(drafts)) > _MOST_HISTORY_CHARS:
            del drafts[0]
        return replace(self, drafts=tuple(drafts), current=len(drafts) - 1)

    def line(self, number: int) -> bytes:
        """Until it is accepted its links are null, which readers take for not labelled."""
        draft = self.draft
        shown = replace(self.record, sure=None, possible=frozenset(), links_blank=True)
        if draft.accepted:
            shown = replace(shown, sure=draft.sure, possible=draft.possible, links_blank=False)
        place = {"id": shown.id, "number": number, "accepted": draft.accepted}
        history = {"step": self.step, "current": self.current, "drafts": self.drafts}
        return (json_line(place | json_object(shown) | {"editor": history}) + "\n").encode()


class CorrectionsFile:
    """Use `opened`. Pairs are known by their number in the input, from 1."""

    def __init__(self, path: str, limits: Limits) -> None:
        self.path = path
        self.entries: dict[int, Entry] = {}
        self._on_disk = self._content()
        self._stamp = self._current_stamp()
        if self._on_disk:
            with open_input(path, ReadOptions(encoding="utf-8", limits=limits)) as file:
                self._read(file)
        self._lines = {number: entry.line(number) for number, entry in self.entries.items()}
        self._steps = max((entry.step for entry in self.entries.values()), default=0)

    @classmethod
    @contextmanager
    def opened(cls, path: str, limits: Limits) -> Iterator["CorrectionsFile"]:
        """No other server can open the file meanwhile. The lock ends with the process."""
        real = Path(os.path.realpath(path))
        if not real.parent.is_dir():
            raise UsageError(f"cannot write {path}: its folder does not exist")
        if real.exists() and not (real.is_file() and os.access(real, os.W_OK)):
            raise UsageError(f"cannot write {path}: it is not a file that you may change")
        lock = FileLock(real.with_name(f".{real.name}.lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise UsageError(f"another manli serve is saving to {path}; stop it first") from None
        except OSError as error:
            raise UsageError(f"cannot write {path}: {error.strerror}") from None
        try:
            yield cls(path, limits)
        finally:
            lock.release()

    def save(self, number: int, entry: Entry) -> Entry:
        """Nothing changes, here or on disk, unless it succeeds."""
        entry = replace(entry, step=self._steps + 1)
        lines = self._lines | {number: entry.line(number)}
        content = b"".join(lines[k] for k in sorted(lines))
        try:
            if self._current_stamp() != self._stamp and self._content() not in (b"", self._on_disk):
                raise SaveError(
                    f"another program changed {self.path}; start manli serve again to read it"
                )
            with replace_file(self.path) as fresh:
                fresh.write_bytes(content)
        except OSError as error:
            raise SaveError(f"cannot write {self.path}: {error.strerror}") from None
        except UsageError as error:
            raise SaveError(str(error)) from None
        self._on_disk, self._stamp = content, self._current_stamp()
        self._lines, self._steps, self.entries[number] = lines, entry.step, entry
        return entry

    def renumber(self, numbers: Mapping[int, int]) -> None:
        """For an input whose pairs have moved. The file follows with the next step."""
        self.entries = {numbers[old]: entry for old, entry in self.entries.items()}
        self._lines = {number: entry.line(number) for number, entry in self.entries.items()}

    def _content(self) -> bytes:
        return Path(self.path).read_bytes() if os.path.exists(self.path) else b""

    def _current_stamp(self) -> tuple[int, int, int] | None:
        if not os.path.exists(self.path):
            return None
        found = os.stat(self.path)
        return found.st_ino, found.st_size, found.st_mtime_ns

    def _read(self, file: InputFile) -> None:
        for line in filled(file.lines()):
            place = file.place(line.number)
            try:
                if line.cut:
                    raise file.size_error()
                number, entry = _entry(loads(line.text, file.options.limits.max_nesting), file)
                if number in self.entries:
                    raise InputError(f"the number {number} stands twice")
            except (InputError, LookupError, TypeError, AttributeError) as error:
                cause = f" ({error})" if isinstance(error, InputError) else ""
                raise InputError(
                    f"{place}: this is not a pair as manli serve saves it{cause}; "
                    "the file is left alone, so mend it or choose another -o"
                ) from None
            self.entries[number] = replace(entry, record=replace(entry.record, place=place))


def _entry(row: Any, file: InputFile) -> tuple[int, Entry]:
    history = row["editor"]
    record = object_record({key: row[key] for key in row if key not in _OWN_KEYS}, file)
    drafts, current, step = tuple(history["drafts"]), history["current"], history["step"]
    if not all(type(n) is int and n >= 0 for n in (row["number"], current, step)):
        raise InputError("its number and step must be whole numbers")
    entry = Entry(record, drafts, current, step)
    for saved in drafts:
        Draft.from_json(saved, entry.shape)
    # Training reads the row's own links, so they count if someone has changed them by hand.
    draft = entry.draft
    if record.sure is None:
        draft = replace(draft, accepted=False)
    elif (record.sure, record.possible, True) != (draft.sure, draft.possible, draft.accepted):
        draft = Draft(record.sure, record.possible, given=record.links("possible"), accepted=True)
    return row["number"], entry.then(draft)
