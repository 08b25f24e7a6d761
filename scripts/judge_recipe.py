"""Train the judge `base`, and write its graph and its difference. It takes an hour on one core.

python scripts/judge_examples.py --data DIR --output examples.jsonl
python scripts/judge_recipe.py examples.jsonl --checkpoint judge.pt --output manli/judges/data
python scripts/calibrate_judges.py --data DIR
"""

import argparse
import logging
from pathlib import Path

import numpy as np
import torch
from claim_examples import read_json_lines
from safetensors.numpy import save_file

from manli.judges.base import BASE
from manli.neural.encoder.fetching import fetch_encoder
from manli.neural.encoder.subwords import WEIGHTS_FILE
from manli.neural.judge.narrowing import first_trained
from manli.neural.judge.network import Splitter, Subwords, feed, read_arrays
from manli.neural.judge.weights import count_layers, joined
from manli.neural.runtime import Graph
from manli.training.judge.evening import evening_factors
from manli.training.judge.graph import judge_graph
from manli.training.judge.loop import Lesson, train
from manli.training.judge.network import JudgeNetwork, Reading

_EXAMPLES = 7_440
"""Of the shuffled file. More would take longer, and probably do a little better."""
_RANK = 16
_SAMPLES = 16


def difference_of(network: JudgeNetwork, evening: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    learnt = {name: value.detach().numpy() for name, value in network.named_parameters()}
    return {k: np.ascontiguousarray(v, np.float16) for k, v in (learnt | evening).items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path)
    parser.add_argument("--checkpoint", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--as-it-is", action="store_true", help="write the checkpoint, and stop")
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    folder = fetch_encoder(BASE.published)
    published, split = read_arrays(folder / WEIGHTS_FILE), Splitter(folder)
    lessons = [
        Lesson(split(each["premise"], each["hypothesis"]), each["label"], each["unsupported"])
        for each in read_json_lines(args.examples)[:_EXAMPLES]
    ]
    network = JudgeNetwork(published, first_trained(count_layers(published)), _RANK)
    samples = [network.embedded(s.ids, s.claim) for s, _, _ in lessons[:_SAMPLES]]
    evening = evening_factors(network, samples)
    weights = joined(published, difference_of(network, evening))
    content = judge_graph(published, weights)
    graph = Graph(content, "the judge", weights=weights)

    def lower_layers(subwords: Subwords) -> Reading:
        found = graph.run(feed(published, subwords), ["middle", "middle_places"])
        return Reading(*map(torch.from_numpy, found.values()), subwords.claim)

    if not args.as_it_is:
        train(network, lessons, lower_layers, args.checkpoint)
    elif args.checkpoint.exists():
        network.load_state_dict(torch.load(args.checkpoint)[1])
    (args.output / BASE.graph.name).write_bytes(content)
    save_file(difference_of(network, evening), args.output / BASE.difference.name)


if __name__ == "__main__":
    main()
