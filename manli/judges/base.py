"""The default judge: DeBERTa-v3-base, trained further on claims and their retrieved evidence."""

from collections.abc import Sequence

import numpy as np

from manli.judges.calibration import DATA, Scores
from manli.judges.shipped import ShippedJudge, side_by_side
from manli.neural.encoder.fetching import Published
from manli.neural.encoder.subwords import TOKENIZER_FILE, WEIGHTS_FILE
from manli.neural.judge.network import JudgeNetwork, NetworkFiles

BASE = NetworkFiles(
    Published(
        "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
        "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
        {
            TOKENIZER_FILE: "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
            WEIGHTS_FILE: "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
        },
        fingerprint=0,
        megabytes=378,
        instead="use --judge small or --judge rules",
    ),
    DATA / "base.onnx",
    DATA / "base.safetensors",
)

_UNREAD = np.array([-8.0, 0.0, -8.0])
"""A claim that is too long to be read to its end is not supported."""


class BaseJudge(ShippedJudge):
    name = "base"

    def __init__(self, folder: str | None = None) -> None:
        self._network = JudgeNetwork(BASE, folder)

    def prepare(self) -> None:
        self._network.fetch()

    def scores(self, pairs: Sequence[tuple[str, str]]) -> list[Scores]:
        return side_by_side(self._scores, pairs)

    def _scores(self, pair: tuple[str, str]) -> Scores:
        verdicts, faults, subwords = self._network(*pair)
        return Scores(verdicts if subwords.is_whole else _UNREAD, faults, subwords.offsets)
