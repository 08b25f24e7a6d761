"""What manli's own judges have in common: raw scores, and a calibration under their name."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from manli.judges.calibration import Scores, calibration_of
from manli.judges.protocol import Judgement, Standards


class ShippedJudge(ABC):
    """Threads may share one, and it can be pickled. It loads what it needs when first asked."""

    name: str

    @property
    def standards(self) -> Standards:
        return calibration_of(self.name).standards

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        return list(map(calibration_of(self.name).judgement, self.scores(pairs)))

    @abstractmethod
    def scores(self, pairs: Sequence[tuple[str, str]]) -> list[Scores]: ...

    @abstractmethod
    def prepare(self) -> None:
        """Fetch now what it needs, or raise a ResourceError."""

    def __repr__(self) -> str:
        return f"<Judge {self.name}>"
