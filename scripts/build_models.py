"""Rebuild the English networks and models from the corpora. It needs the train extra.

Each step leaves its result in the work folder, so a run that is stopped goes on where it was.
After new networks, run calibrate_judges.py too.
"""

import argparse
import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import torch
from corpora import Corpora
from corpus_lessons import CorpusLessons
from deep_recipe import DeepRecipe
from scorer_recipe import ScorerRecipe
from spans_recipe import SpansRecipe, chunk_pointers, with_chunk_pointer
from weights_recipe import WeightsRecipe, with_gaps_on

from manli._util.files import replace_file, replace_folder
from manli.core.resources import Part
from manli.model import ENGLISH, SHIPPED_FOLDER, Model
from manli.neural.encoder import DEBERTA, load_encoder
from manli.training.deep.network import DeepNetwork

_log = logging.getLogger("manli")


class Builder:
    def __init__(self, lessons: CorpusLessons, work: Path) -> None:
        self.lessons, self.corpora, self.work = lessons, lessons.corpora, work
        self._deep, self._small = DeepRecipe(lessons), ScorerRecipe(lessons)
        self._weights = WeightsRecipe(lessons)
        work.mkdir(parents=True, exist_ok=True)

    def deep_network(self, stage: str) -> DeepNetwork:
        """The `first` stage leaves out the pairs that the weights learn from; `final` has them."""
        file, checkpoint = self.work / f"deep-{stage}.state", self.work / f"deep-{stage}.pt"
        if not file.exists():
            _log.info("building %s", file.name)
            if stage == "first":
                trained = self._deep.first(checkpoint)
            else:
                trained = self._deep.final(self.deep_network("first"), checkpoint)
            with replace_file(file) as draft:
                torch.save(trained.state_dict(), draft)
        network = DeepNetwork(load_encoder(DEBERTA))
        network.load_state_dict(torch.load(file, weights_only=True))
        return network

    def deep_scorer(self, stage: str) -> Part:
        return self._part(f"deep-{stage}", lambda _: self._deep.exported(self.deep_network(stage)))

    def small_scorer(self) -> Part:
        def on_gold(checkpoint: Path) -> Part:
            return self._small.on_all_gold(self._part("small-first", self._small.first), checkpoint)

        def distilled(checkpoint: Path) -> Part:
            start = self._part("small-gold", on_gold)
            return self._small.distilled(start, self.deep_scorer("first"), checkpoint)

        return self._part("small-distilled", distilled)

    def word_model(self, kind: str) -> Model:
        """`classic`, or the weights for `sure` or `possible` links that both scorers share."""
        if kind == "classic":
            return self._model(kind, self._weights.classic)
        return self._model(kind, lambda: self._weights.over_scorer(self.deep_scorer("first"), kind))

    def with_pointer(self, kind: str) -> Model:
        def trained() -> Model:
            scorer = self.deep_scorer("first")
            pointers = self._part("chunk-pointers", lambda _: chunk_pointers(self.corpora, scorer))
            return with_chunk_pointer(self.word_model(kind), self.corpora, pointers, scorer)

        return self._model(f"{kind}-pointer", trained)

    def spans(self) -> Model:
        def trained() -> Model:
            recipe = SpansRecipe(self.corpora)
            marker = self._part("marker", lambda _: recipe.marker(self.deep_network("first")))
            words = _with_scorer(self.word_model("possible"), self.small_scorer())
            return recipe.model(words, marker)

        return self._model("spans", trained)

    def ship(self, name: str, output: Path) -> None:
        if name == "spans":
            self.spans().save(output / name, shared=["scorer"])
            return
        kind = {"classic": "classic", "precise": "sure", "deep": "sure"}.get(name, "possible")
        model, shared = self.with_pointer(kind), {"scorer": "scorer", "pointer": "pointer"}
        if name.startswith("deep"):
            model = with_gaps_on(_with_scorer(model, self.deep_scorer("final")))
            shared["scorer"] = "deep-scorer"
        else:
            model = _with_scorer(model, self.small_scorer())
        model.save(output / name, shared=shared)

    def _part(self, name: str, make: Callable[[Path], Part]) -> Part:
        """`make` gets the file for its checkpoints."""
        folder = self.work / name
        if not folder.exists():
            _log.info("building %s", name)
            part = make(self.work / f"{name}.pt")
            with replace_folder(folder) as draft:
                for file, content in part.items():
                    (draft / file).write_bytes(content)
        return {file.name: file.read_bytes() for file in folder.iterdir()}

    def _model(self, name: str, make: Callable[[], Model]) -> Model:
        if not (self.work / name).exists():
            _log.info("building %s", name)
            model = make()
            about = {**model.about, "parser": self.corpora.parser.version}
            replace(model, about=about).save(self.work / name)
        return Model.load(self.work / name)


def _with_scorer(model: Model, scorer: Part) -> Model:
    return replace(model, parts={**model.parts, "scorer": scorer})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    parser.add_argument("--wordnet", type=Path, required=True, help="WordNet 3.0's dict folder")
    parser.add_argument("--work", type=Path, default=Path("build/models"))
    parser.add_argument("--output", type=Path, default=SHIPPED_FOLDER)
    parser.add_argument("--models", nargs="+", choices=ENGLISH, default=ENGLISH)
    parser.add_argument("--pairs", type=int, help="a trial, on this many pairs of each corpus")
    args = parser.parse_args()
    if args.pairs and args.output == SHIPPED_FOLDER:
        parser.error("a trial must not replace the shipped models; give --output")
    logging.basicConfig(format="%(asctime)s %(message)s")
    _log.setLevel(logging.INFO)
    builder = Builder(CorpusLessons(Corpora(args.data, args.pairs), args.wordnet), args.work)
    args.output.mkdir(parents=True, exist_ok=True)
    for name in args.models:
        builder.ship(name, args.output)


if __name__ == "__main__":
    main()
