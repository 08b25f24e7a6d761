"""The corpora that the shipped models learn from, without the pairs that are reported on."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from manli.formats import Record, majority, read_records
from manli.formats.rows import string_of
from manli.parsing import Parser

_REPORTED = (
    "msr-rte2/RTE2_test_M.align.json",
    "edinburgh/gold.test.sure.json",
    "multimwa/mtref-test.tsv",
    "multimwa/wiki-dev.tsv",
    "spark/spark-dev.jsonl",
    "ists/STSint.testinput.headlines.wa",
    "ists/STSint.testinput.images.wa",
)
_HELD_OUT_EVERY = 4


def _identity(record: Record) -> frozenset[str]:
    """The same for a pair in either order, whatever its case and punctuation."""
    sides = string_of(record.source), string_of(record.target)
    return frozenset("".join(filter(str.isalnum, side.casefold())) for side in sides)


def split(records: Sequence[Record], parts: int, part: int = 0) -> tuple[list[Record], ...]:
    """The records outside one of several interleaved parts, and those inside it."""
    return tuple(
        [record for k, record in enumerate(records) if (k % parts == part) == inside]
        for inside in (False, True)
    )


def topic_of(record: Record) -> str:
    """For a pair of the spark corpus."""
    return record.id.partition("-")[0]


class Corpora:
    """Each corpus is read and parsed when first used. A `limit` keeps so many pairs of each."""

    def __init__(self, folder: Path, limit: int | None = None) -> None:
        self.folder, self.limit = folder, limit
        self.parser = Parser()
        self.read = cache(self._read)

    @staticmethod
    def seen(records: Sequence[Record]) -> list[Record]:
        """The pairs that the first scorer trains on."""
        return split(records, _HELD_OUT_EVERY)[0]

    @staticmethod
    def held_out(records: Sequence[Record]) -> list[Record]:
        return split(records, _HELD_OUT_EVERY)[1]

    def at_most(self, count: int) -> int:
        return min(count, self.limit or count)

    def _read(self, name: str) -> list[Record]:
        return list(read_records(self.folder / name))

    @cached_property
    def _reported(self) -> set[frozenset[str]]:
        return {_identity(record) for name in _REPORTED for record in self.read(name)}

    def for_training(self, records: Iterable[Record]) -> list[Record]:
        kept = [record for record in records if _identity(record) not in self._reported]
        kept = kept[: self.limit]
        texts = iter(self.parser.parse_many(s for r in kept for s in (r.source, r.target)))
        return [replace(record, source=next(texts), target=next(texts)) for record in kept]

    @cached_property
    def msr_annotators(self) -> list[list[Record]]:
        names = [f"msr-rte2/RTE2_dev_{letter}.align.txt" for letter in "ABC"]
        return [self.for_training(self.read(name)) for name in names]

    @cached_property
    def msr(self) -> list[Record]:
        """The annotators' majority. The merged file of this set lacks some of its links."""
        return list(majority(self.msr_annotators))

    @cached_property
    def edinburgh(self) -> list[Record]:
        sure, both = (self.read(f"edinburgh/gold.train.{k}.json") for k in ("sure", "sure+poss"))
        return self.for_training(
            replace(record, possible=wider.links() - record.links())
            for record, wider in zip(sure, both, strict=True)
        )

    @cached_property
    def mtref(self) -> list[Record]:
        """This file does not tell sure links from possible ones."""
        return self.for_training(self.read("multimwa/mtref-train.tsv"))

    @cached_property
    def mtref_dev(self) -> list[Record]:
        return self.for_training(self.read("multimwa/mtref-dev.tsv"))

    @cached_property
    def wiki(self) -> list[Record]:
        return self.for_training(self.read("multimwa/wiki-train.tsv"))

    @cached_property
    def spark(self) -> list[Record]:
        return self.for_training(self.read("spark/spark-train.jsonl"))

    @cached_property
    def ists(self) -> list[Record]:
        genres = ("headlines", "images", "answers-students")
        return self.for_training(
            record for genre in genres for record in self.read(f"ists/STSint.input.{genre}.wa")
        )
