"""The pointer with pooled chunk embeddings and with the gloss LSTM. It needs the train extra.

Both train on two thirds of spark-train's topics. Their best chunk pairs are scored on the rest.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
import torch
from common import accuracy, argument_parser, report, topic
from gloss_lstm import Definition, GlossLstm, train_gloss_lstm

from manli.alignment import Link
from manli.core.pair import Pair
from manli.core.resources import Resources
from manli.formats import read_records
from manli.model import Model
from manli.neural.encoder import load_encoder
from manli.neural.pointer.embeddings import pooled
from manli.neural.pointer.inference import PairReader, PointerScores, score_chunks
from manli.neural.pointer.network import PointerNetwork
from manli.parsing import Parser
from manli.training.networks import by_topic
from manli.training.pointer.loop import PointerLesson, train_pointer


def definitions(folder: Path) -> Iterator[Definition]:
    """Each synset's first word, if it is one word, with its gloss but not the examples."""
    for path in sorted(folder.glob("data.*")):
        for line in path.read_text(encoding="utf-8").splitlines():
            fields, _, gloss = line.partition("|")
            tokens = re.findall(r"\w+", gloss.partition('"')[0].lower())[:20]
            if tokens and line[0] != " " and (word := fields.split()[4]).isalpha():
                yield word.lower(), tokens


def best_box(found: PointerScores) -> list[Link]:
    row, column = np.unravel_index(found.scores.argmax(), found.scores.shape)
    rows = range(found.source.starts[row], found.source.ends[row])
    return [
        (i, j) for i in rows for j in range(found.target.starts[column], found.target.ends[column])
    ]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--wordnet", type=Path, required=True, help="the folder with data.noun")
    parser.add_argument("--glosses", type=int, default=30_000)
    parser.add_argument("--epochs", type=int, default=3)
    args, parse = parser.parse_args(), Parser().parse_many
    torch.set_num_threads(1)
    reader = PairReader(Resources(Model.load("precise").parts))
    records = list(read_records(args.data / "spark/spark-train.jsonl"))
    folds = by_topic(records, topic)
    test, *training = (
        [PointerLesson.of(Pair(*parse([r.source, r.target])), r.links(), reader) for r in fold]
        for fold in folds
    )
    glosses = Random(0).sample(list(definitions(args.wordnet)), args.glosses)
    lstm, rows = GlossLstm(train_gloss_lstm(glosses, load_encoder())), []
    for name, embedder in (("pooled", pooled), ("gloss LSTM", lstm)):
        network = PointerNetwork(
            train_pointer(sum(training, []), epochs=args.epochs, embedder=embedder)[0], embedder
        )
        found = (best_box(score_chunks(network, lesson.inputs)) for lesson in test)
        rows.append({"embeddings": name, **accuracy((r.links() for r in folds[0]), found)})
    report(args.output, "chunk_embeddings", rows)


if __name__ == "__main__":
    main()
