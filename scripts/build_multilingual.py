"""Rebuild the model `multilingual` from the corpora. It needs the train extra.

Each step leaves its result in the work folder, so a run that is stopped goes on where it was.
"""

import argparse
import logging
import random
from itertools import islice
from pathlib import Path

import torch
import translation_corpora as corpora
import translation_student
import translation_teacher
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from translation_weights import weighed

from manli._util.files import replace_file
from manli.model import SHIPPED_FOLDER
from manli.neural.translation.encoder import MULTILINGUAL, multilingual_encoder
from manli.training.translation.export import export

# Mixtures of corpora.CONVENTIONS, and shifts of their logits, chosen on XL-WA's development files.
TEACHER = [0.25, 0.25, 0.25, 0.25, 0.0], 1.4
OUTPUTS = [[0.0, 0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.0, 0.0, 1.0]], [0.5, 2.0]
_PRUNING_PAIRS = 220
_EPOCHS_RUN = 6
"""Of the ten in the plan. What ships is the running average of the weights after these."""

_log = logging.getLogger("manli")


def kept(file, make):
    if not file.exists():
        _log.info("building %s", file.name)
        made = make()
        with replace_file(file) as draft:
            torch.save(made, draft)
    return torch.load(file, weights_only=False)


def teacher_step(data):
    """The teacher's grid, and the pairs of NTREX with its links."""
    samples = corpora.linked(data, "sv-train")[:10]
    teacher = translation_teacher.Teacher([s for p in samples for s in (p.source, p.target)])
    gold = [
        pair
        for number, pair in enumerate(corpora.gold(data)[0])
        if len(pair.source.offsets) <= 32 and (pair.corpus != "cs-train" or number % 4 == 0)
    ]
    grid = translation_teacher.teacher_grid(gold, teacher.compare(gold))
    news, taught = corpora.news(data, subword_spans())[0], []
    english = teacher.read([pair.source for pair in news])
    for name in dict.fromkeys(pair.corpus for pair in news):
        pairs = [pair for pair in news if pair.corpus == name]
        compared = teacher.compare(pairs, english)
        taught += zip(
            pairs, translation_teacher.teacher_links(grid, pairs, compared, *TEACHER), strict=True
        )
    return grid.state_dict(), taught


def subword_spans():
    file = hf_hub_download(MULTILINGUAL.name, "tokenizer.json", revision=MULTILINGUAL.revision)
    tokenizer = Tokenizer.from_file(file)
    tokenizer.no_truncation()

    def spans(string):
        found = tokenizer.encode(string, add_special_tokens=False)
        return [
            span for span, piece in zip(found.offsets, found.tokens, strict=True) if piece != "▁"
        ]

    return spans


def student_step(data, work):
    grid, taught = kept(work / "teacher.pt", lambda: teacher_step(data))
    encoder = multilingual_encoder(None)
    torch.manual_seed(0)
    samples = [pair for pair, _ in random.Random(0).sample(taught, _PRUNING_PAIRS)]
    start = translation_student.student(translation_student.pruned(encoder, samples), grid)
    epochs = translation_student.training(
        start, encoder, corpora.gold(data)[0], taught, work / "checkpoint.pt"
    )
    *_, (network, _) = islice(epochs, _EPOCHS_RUN)
    return network


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    parser.add_argument("--work", type=Path, default=Path("build/multilingual"))
    parser.add_argument("--output", type=Path, default=SHIPPED_FOLDER / "multilingual")
    args = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    _log.setLevel(logging.INFO)
    torch.set_flush_denormal(True)
    args.work.mkdir(parents=True, exist_ok=True)
    network = kept(args.work / "student.pt", lambda: student_step(args.data, args.work))
    network = translation_student.with_two_outputs(network, *OUTPUTS)
    scorer = export(network, multilingual_encoder(None).arrays)
    weighed(scorer, corpora.gold(args.data)[1]).save(args.output)


if __name__ == "__main__":
    main()
