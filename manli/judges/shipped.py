"""What manli's own judges have in common: raw scores, and a calibration under their name."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from manli.judges.calibration import Scores, calibration_of
from manli.judges.protocol import Judgement, Standards
from manli.parallel.cores import cores, is_worker

Given = TypeVar("Given")
Made = TypeVar("Made")

_MOST_THREADS = 4


def side_by_side(run: Callable[[Given], Made], items: Sequence[Given]) -> Iterator[Made]:
    """In order. ONNX Runtime lets other threads go on while a network runs."""
    if len(items) < 2 or is_worker():
        yield from map(run, items)
        return
    with ThreadPoolExecutor(min(len(items), _MOST_THREADS, cores())) as pool:
        yield from pool.map(run, items)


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
