"""The quick judge: the entailment heads of the network behind the `deep` models."""

from collections.abc import Sequence
from functools import cache

from manli.judges.calibration import Scores
from manli.judges.parses import parsed_pairs
from manli.judges.shipped import ShippedJudge, side_by_side
from manli.neural.entailment import EntailmentNetwork
from manli.parsing import Parser


@cache
def shipped_network(folder: str | None = None) -> EntailmentNetwork:
    return EntailmentNetwork.load(folder)


class SmallJudge(ShippedJudge):
    name = "small"

    def __init__(
        self, parser: Parser, folder: str | None = None, network: EntailmentNetwork | None = None
    ) -> None:
        self._parser, self._folder, self._network = parser, folder, network

    def prepare(self) -> None:
        self._network = self._network or shipped_network(self._folder)

    def scores(self, pairs: Sequence[tuple[str, str]]) -> list[Scores]:
        network = self._network or shipped_network(self._folder)
        parsed = parsed_pairs(self._parser, pairs)
        found = zip(side_by_side(network, parsed), parsed, strict=True)
        return [Scores(each.logits, each.unsupported, pair.target.offsets) for each, pair in found]
