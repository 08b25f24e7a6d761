"""The three jobs as the commands do them, on models that are loaded once."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from manli.aligner import Aligner
from manli.alignment import Alignment
from manli.errors import ConflictError, InputError, UsageError
from manli.server.bodies import AlignBody, CheckBody, DiffBody

if TYPE_CHECKING:
    from manli.differences.blocks import Diff
    from manli.rte import Checker, Evidence


class Jobs:
    """`settings` are for `Aligner.load`. Without a `model`, each job has its command's default."""

    def __init__(self, model: str | None, judge: str | None, **settings: Any) -> None:
        self.model, self._judge, self._settings = model, judge, settings
        self.aligner = Aligner.load(model or "precise", **settings)
        self._checker: Checker | None = None
        self._loading = threading.Lock()

    def checker(self) -> "Checker":
        """Loaded when first needed, since a judge is large and whoever only aligns needs none."""
        from manli.rte import Checker

        with self._loading:
            if self._checker is None:
                self._checker = Checker.load(self.aligner if self.model else None)
            return self._checker

    def align(self, body: AlignBody, *, explain: bool = False) -> Alignment:
        sides = []
        for name in ("source", "target"):
            with _about(name):
                self.aligner.parser.tokenize(side := getattr(body, name))
            sides.append(side)
        demands: dict[str, Any] = {"require": body.require or (), "forbid": body.forbid or ()}
        with _about("source", "target", "require", "forbid"):
            return self.aligner.align(*sides, **demands, explain=explain)

    def check(self, body: CheckBody) -> "Evidence":
        with _about("premise", "hypothesis", "question"):
            return self.checker().check(body.premise, body.hypothesis)

    def diff(self, body: DiffBody) -> "Diff":
        from manli.differences import diff

        with _about("old", "new"):
            return diff(body.old, body.new, aligner=self.aligner, input_format=body.input_format)


@contextmanager
def _about(*fields: str) -> Iterator[None]:
    """Give an error the field that its message names first, or else the first of the fields."""
    try:
        yield
    except (InputError, UsageError, ConflictError) as error:
        named = re.search(rf"\b({'|'.join(fields)})\b", str(error))
        vars(error)["field"] = named[1] if named else fields[0]
        raise
