"""A pair that is scored once, and solved again after each of a user's corrections."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from manli.alignment import Edit, Link
from manli.core.pair import Pair
from manli.decoders.choices import with_choices
from manli.decoders.demands import smallest_conflict
from manli.decoders.exact import ExactDecoder
from manli.pipeline import results
from manli.pipeline.assembly import Pipeline


@dataclass(frozen=True)
class OpenPair:
    scored: results.Scored
    pipeline: Pipeline
    decoder: ExactDecoder

    @property
    def texts(self) -> Pair:
        return self.scored.problem.candidates.pair

    def matches(self, linked: Collection[Link], barred: np.ndarray) -> list[Edit]:
        """The best matches beside the user's links, as `with_choices` takes them."""
        problem = with_choices(self.scored.problem, linked, barred)
        if (decoding := self.decoder(problem)) is None:
            raise smallest_conflict(problem, self.decoder)
        scored = replace(self.scored, problem=problem)
        shares = results.estimate_confidences(self.pipeline, scored, decoding)
        edits = results.build_alignment(problem, decoding, shares).edits
        return [edit for edit in edits if edit.source and edit.target]
