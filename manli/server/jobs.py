"""The three jobs as the commands do them, on models that are loaded once."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import TYPE_CHECKING, Any

from manli.aligner import Aligner
from manli.alignment import Alignment
from manli.errors import ConflictError, InputError, UsageError
from manli.server.bodies import AlignBody, CheckBody, DiffBody

if TYPE_CHECKING:
    from manli.checking import Checker, Evidence
    from manli.differences.blocks import Diff


class Jobs:
    """`settings` are for `Aligner.load`. Without a `model`, each job has its command's default."""

    def __init__(self, model: str | None, judge: str | None, **settings: Any) -> None:
        self._model, self._judge, self._settings = model, judge, settings
        self.aligner = Aligner.load(model or "precise", **settings)
        self._checker: Checker | None = None
        self._loading = threading.Lock()

    def checker(self) -> "Checker":
        """Loaded when first needed, since a judge is large and whoever only aligns needs none."""
        with self._loading:
            self._checker = self._checker or self._load_checker()
            return self._checker

    def _load_checker(self) -> "Checker":
        from manli.checking import Checker
        from manli.judges.choosing import default_network

        aligner = self.aligner if self._model else Aligner.load("classic", **self._settings)
        judge = self._judge or (None if self._model else default_network(aligner))
        return Checker.load(aligner, judge=judge)

    def align(self, body: AlignBody, *, explain: bool = False) -> Alignment:
        for name in ("source", "target"):
            # The parser does not know which text it finds too long.
            with _about(name):
                self.aligner.parser.tokenize(getattr(body, name))
        demands: dict[str, Any] = {"require": body.require or (), "forbid": body.forbid or ()}
        with _about("source", "target", "require", "forbid"):
            return self.aligner.align(body.source, body.target, **demands, explain=explain)

    def check(self, body: CheckBody) -> "Evidence":
        checker = copy(self.checker())
        checker.threshold = body.threshold
        with _about("premise", "hypothesis", "question"):
            return checker.check(body.premise, body.hypothesis, body.question)

    def diff(self, body: DiffBody) -> "Diff":
        from manli.differences import diff

        judge, form = self.checker().judge, body.input_format
        with _about("old", "new"):
            return diff(body.old, body.new, aligner=self.aligner, judge=judge, input_format=form)


@contextmanager
def _about(*fields: str) -> Iterator[None]:
    """Give an error the field that its message names first, or else the first of the fields."""
    try:
        yield
    except (InputError, UsageError, ConflictError) as error:
        named = re.search(rf"\b({'|'.join(fields)})\b", str(error))
        vars(error)["field"] = named[1] if named else fields[0]
        raise
