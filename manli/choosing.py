"""An aligner from what a caller gave: one that is loaded, or a model's name or path."""

import os
from functools import cache

from manli._util import arguments
from manli.aligner import Aligner

AlignerChoice = Aligner | str | os.PathLike[str]


def aligner_of(choice: AlignerChoice) -> Aligner:
    if isinstance(choice, Aligner):
        return choice
    name = arguments.path("aligner", choice, "an Aligner, or a model's name or path")
    # A folder may be trained again between two calls, so only shipped models are kept.
    return Aligner.load(choice) if os.path.exists(name) else _shipped(name)


@cache
def _shipped(name: str) -> Aligner:
    return Aligner.load(name)
