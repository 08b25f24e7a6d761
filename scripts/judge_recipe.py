"""Train the judges `base` and `large`, and write their graphs and differences.

python scripts/judge_examples.py --data DIR --output examples.jsonl
python scripts/judge_recipe.py examples.jsonl --work FOLDER --output manli/judges/data
python scripts/calibrate_judges.py --data DIR

`base` takes two hours on two cores, and `large` needs a GPU. A run goes on from
the checkpoints in FOLDER.
"""

import argparse
import logging
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from claim_examples import read_json_lines
from safetensors.numpy import save_file

from manli.judges.base import BASE, LARGE
from manli.neural.encoder.fetching import fetch_encoder
from manli.neural.encoder.subwords import WEIGHTS_FILE
from manli.neural.judge.network import NetworkFiles, Splitter, Subwords, read_arrays
from manli.neural.judge.weights import Arrays, joined
from manli.training.judge.batches import Lesson
from manli.training.judge.evening import evening_factors
from manli.training.judge.graph import judge_graph
from manli.training.judge.loop import train
from manli.training.judge.network import JudgeNetwork


class Course(NamedTuple):
    files: NetworkFiles
    rank: int
    frozen: int
    rate: float
    batch: int
    repeats: dict[str, float]
    """How often an example of a corpus is shown, if not once."""
    wider: float
    """The same for one with more evidence than retrieval gave."""
    narrows: bool
    strength: float = 1.0
    """What is kept of the adapters. Less gives back what the network knew of other texts."""


_OF_LARGE = {
    "ragtruth-summary": 1.5, "ragtruth-qa": 1.5, "infotabs": 1.5, "factcg": 1.3, "wice": 1.5,
    "begin": 0.6, "vitaminc": 0.7, "nli": 0.5, "structured": 0.7,
}  # fmt: skip
_OF_BASE = {
    "ragtruth-summary": 1.2, "ragtruth-qa": 1.1, "infotabs": 1.1, "records": 0.4, "altered": 0.65,
    "defacto": 0.85, "xsum": 0.35, "begin": 0.3, "vitaminc": 0.35, "nli": 0.12, "mtref": 0.5,
    "structured": 0.35, "bump": 0.8,
}  # fmt: skip
COURSES = {
    "base": Course(BASE, 16, 4, 7e-4, 2_000, _OF_BASE, 0.2, narrows=True, strength=0.6),
    "large": Course(LARGE, 8, 0, 4e-4, 8_000, _OF_LARGE, 0.6, narrows=False),
}
_SAMPLES = 24


def repeats(example: dict[str, Any], course: Course) -> float:
    # Real faults of language models are the scarcest.
    is_real = example["corpus"].startswith(("ragtruth", "records")) and example["unsupported"]
    return (
        course.repeats.get(example["corpus"], 1)
        * (2 if is_real else 1)
        * (course.wider if "is_wider" in example else 1)
    )


def published_arrays(files: NetworkFiles) -> Arrays:
    return read_arrays(fetch_encoder(files.published) / WEIGHTS_FILE)


class Recipe:
    def __init__(self, examples: Sequence[dict[str, Any]], work: Path) -> None:
        self.examples, self.work = examples, work
        self._split = Splitter(fetch_encoder(BASE.published))  # The two have one vocabulary.

    def split(self, example: dict[str, Any]) -> Subwords:
        return self._split(example["premise"], example["hypothesis"])

    def trained(self, name: str) -> JudgeNetwork:
        course, checkpoint = COURSES[name], self.work / f"{name}.pt"
        torch.manual_seed(0)
        published = published_arrays(course.files)
        has_gpu = torch.cuda.is_available()
        device, dtype = ("cuda", torch.bfloat16) if has_gpu else ("cpu", torch.float32)
        network = JudgeNetwork(published, course.rank, course.frozen, dtype).to(device)
        train(network, self.lessons(course), course.rate, checkpoint, course.batch, course.narrows)
        with torch.no_grad():
            for key, weight in network.named_parameters():
                if key.endswith(".up"):
                    weight *= course.strength
        return network

    def lessons(self, course: Course) -> list[Lesson]:
        chance = random.Random(0)
        lessons = (
            Lesson(self.split(each), each["label"], each["unsupported"])
            for each in self.examples
            if not each["held_out"]
            for _ in range(int(repeats(each, course) + chance.random()))
        )
        return [lesson for lesson in lessons if lesson.subwords.offsets]

    def write(self, name: str, folder: Path) -> None:
        files, network = COURSES[name].files, self.trained(name)
        chosen = random.Random(0).sample(self.examples, _SAMPLES)
        samples = list(map(self.split, chosen))
        learnt = {key: value.cpu().numpy() for key, value in network.state_dict().items()}
        difference = {
            key: np.ascontiguousarray(value, np.float16)
            for key, value in (learnt | evening_factors(network, samples, files.breadth)).items()
        }
        published = published_arrays(files)
        graph = judge_graph(published, joined(published, difference))
        (folder / files.graph.name).write_bytes(graph)
        save_file(difference, folder / files.difference.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--judges", nargs="+", choices=COURSES, default=list(COURSES))
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    torch.set_flush_denormal(True)
    args.work.mkdir(parents=True, exist_ok=True)
    recipe = Recipe(read_json_lines(args.examples), args.work)
    for name in args.judges:
        recipe.write(name, args.output)


if __name__ == "__main__":
    main()
