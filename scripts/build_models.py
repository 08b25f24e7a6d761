"""Rebuild the shipped models from the corpora. It needs the train extra.

Each step leaves its result in the work folder, so a run that is stopped goes on where it was.
"""

import argparse
import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import torch
from corpora import Corpora, topic_of
from corpus_lessons import CorpusLessons
from scorer_recipe import ScorerRecipe

from manli.alignment import LinkKind
from manli.core.candidates import Pair
from manli.core.resources import Part
from manli.formats.records import Record
from manli.model import SHIPPED, SHIPPED_FOLDER, Model, Scoring
from manli.neural.pointer.inference import WEIGHTS_FILE, packed
from manli.neural.scorer import LinkScorer
from manli.training import Settings
from manli.training.adapting import with_blank_pointer
from manli.training.fitting import Fold, fit
from manli.training.networks import retrained
from manli.training.pointer.loop import Example, descend

BOTH = ("modifier", "lineage")
# The scorer alone is a good aligner, so the perceptron starts from it and takes small steps.
WITH_SCORER = Settings(epochs=5, rate=0.003, margin=3, miss_cost=1.2)
FOR_PHRASES = Settings(epochs=3, rate=0.02, margin=3, miss_cost=1.5, only="pointer:")
FOR_SPANS = Settings(epochs=3, rate=0.02, margin=3, vague=True, only="pointer:")
# Training starts from the pointer's best long proposal alone. Where it has none, words align.
SPANS_START = {
    "pointer:link beside a long favourite": -15.0,
    "pointer:long proposed": 5.0,
    "pointer:long lead": 3.0,
    "pointer:long score": 1.0,
}


class Builder:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = Corpora(data), work
        self.lessons = CorpusLessons(self.data, Path("/usr/share/wordnet"))
        work.mkdir(parents=True, exist_ok=True)

    def _kept(self, name: str, make: Callable[[], Part]) -> Part:
        folder = self.work / name
        if not folder.exists():
            part = make()
            folder.mkdir()
            for file, content in part.items():
                (folder / file).write_bytes(content)
        return {file.name: file.read_bytes() for file in folder.iterdir()}

    def model(self, name: str) -> Model:
        """With the first scorer, whose scores for held-out pairs its weights were trained on."""
        if not (self.work / name).exists():
            model = getattr(self, f"_{name}")()
            about = {**model.about, "parser": self.data.parser.version}
            replace(model, about=about).save(self.work / name)
        return Model.load(self.work / name)

    @cached_property
    def first_scorer(self) -> Part:
        return self._kept("first", lambda: ScorerRecipe(self.lessons).first(self.work / "first.pt"))

    @cached_property
    def final_scorer(self) -> Part:
        checkpoint = self.work / "final.pt"
        return self._kept(
            "final", lambda: ScorerRecipe(self.lessons).on_all_gold(self.first_scorer, checkpoint)
        )

    @cached_property
    def chunk_pointer(self) -> Part:
        """What both shipped pointers start from."""

        def make() -> Part:
            scorer = LinkScorer(self.first_scorer)
            examples = [
                Example.of(Pair(record.source, record.target), record.links("possible"), scorer)
                for record in self.data.ists
            ]
            return {WEIGHTS_FILE: packed(descend(examples, epochs=2)[0])}

        return self._kept("chunk-pointer", make)

    def _classic(self) -> Model:
        return fit(Model(Scoring(constraints=BOTH)), [Fold(self.data.msr)])

    def _word_model(
        self, links: LinkKind, constraints: tuple[str, ...], records: Sequence[Record]
    ) -> Model:
        scoring = Scoring(
            ("classic", "links"), (), constraints, weights={f"scorer:{links}_logit": 1.0}
        )
        model = Model(scoring, links=links, parts={"scorer": self.first_scorer})
        return fit(model, [Fold(records)], WITH_SCORER)

    def _precise(self) -> Model:
        data = self.data
        return self._word_model(
            "sure", ("lineage",), data.held_out(data.msr) + data.held_out(data.edinburgh)
        )

    def _plain_broad(self) -> Model:
        return self._word_model(
            "possible", (), self.data.mtref_dev + self.data.held_out(self.data.msr)
        )

    def _with_pointer(self) -> Model:
        model = with_blank_pointer(self.model("plain_broad"))
        return replace(model, parts={**model.parts, "pointer": self.chunk_pointer})

    def _broad(self) -> Model:
        records = self.data.held_out(self.data.msr)
        model, folds = retrained("pointer", self._with_pointer(), records, self.data.parser)
        return fit(model, folds, FOR_PHRASES, pointer=True)

    def _spans(self) -> Model:
        model = self._with_pointer()
        own = model.scoring_for(pointer=True)
        scoring = replace(own, max_phrase=3, weights={**own.weights, **SPANS_START})
        model = replace(model, pointer_scoring=scoring, pointer_default=True)
        model, folds = retrained(
            "pointer", model, self.data.spark, self.data.parser, topic=topic_of
        )
        return fit(model, folds, FOR_SPANS, pointer=True)

    def ship(self, name: str, output: Path) -> None:
        model = self.model(name)
        if "scorer" in model.parts:
            model = replace(model, parts={**model.parts, "scorer": self.final_scorer})
        model.save(output / name, shared=["scorer"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    parser.add_argument("--work", type=Path, default=Path("build/models"))
    parser.add_argument("--output", type=Path, default=SHIPPED_FOLDER)
    parser.add_argument("--models", nargs="+", choices=SHIPPED, default=SHIPPED)
    args = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("manli").setLevel(logging.INFO)
    torch.set_num_threads(1)
    builder = Builder(args.data, args.work)
    for name in args.models:
        builder.ship(name, args.output)


if __name__ == "__main__":
    main()
