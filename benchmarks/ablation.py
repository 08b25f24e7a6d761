"""What each part of the integer program adds: the scorer alone, phrases, gaps and joint terms.

Joint terms are trained here on development data, on top of each model's own weights. A shipped
scorer has seen that data, which understates them. The paper's features are trained from nothing.
"""

import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
from common import (
    EDINBURGH_TEST,
    MSR_TEST,
    accuracy,
    argument_parser,
    msr_majority,
    print_table,
    save_json,
    spread,
)
from paper_table import SETTINGS, parsed

from manli import Aligner
from manli.alignment import LinkKind
from manli.core.pair import Pair
from manli.formats import Record, read_records
from manli.model import Model, Scoring
from manli.parsing import Parser
from manli.pipeline.stages import score_links
from manli.solvers.ortools_solver import OrToolsSolver
from manli.training import Settings, train

sys.path.append(str(Path(__file__).parents[1] / "scripts"))
from split_verbs import split_verb_records

_TESTS = {
    "sure": {"MSR": MSR_TEST, "Edinburgh++": EDINBURGH_TEST},
    "possible": {"MTRef": "multimwa/mtref-test.tsv"},
}
_RELAXED_PAIRS = 100
# Chosen by cross-validation on MSR dev.
_SECOND_ROUND = Settings(epochs=4, rate=0.02, miss_cost=1.3)
_OVER_SCORER = Settings(epochs=3, rate=0.003, margin=1.5, miss_cost=1.2, only="joint:")


def measure(
    aligner: Aligner, pairs: Sequence[Pair], records: Sequence[Record], links: LinkKind
) -> dict[str, float]:
    """The pairs keep their link scores, so the time is that of the stages after the scorer."""
    found, spent, fractional = [], 0.0, []
    for number, pair in enumerate(pairs):
        fresh = Pair(pair.source, pair.target)
        fresh.link_logits = pair.link_logits
        start = time.perf_counter()
        scored = aligner._score_one(fresh)
        found.append(aligner._align(scored).links)
        spent += time.perf_counter() - start
        if not number % max(len(pairs) // _RELAXED_PAIRS, 1):
            values = OrToolsSolver().relax(scored.problem.whole_program(), None).values
            fractional.append(np.abs(values - values.round()).max(initial=0) > 1e-4)
    scores = accuracy((record.links(links) for record in records), found)
    return scores | {
        "ms a pair": 1000 * spent / len(pairs),
        "fractional (%)": 100 * fmean(fractional),
    }


def scorer_alone(pairs: Sequence[Pair], records: Sequence[Record], links: LinkKind) -> dict:
    tables = (pair.link_probabilities[int(links == "possible")] for pair in pairs)
    found = (list(map(tuple, np.argwhere(table > 0.5).tolist())) for table in tables)
    return accuracy((record.links(links) for record in records), found)


def paper_variants(training: Sequence[Record]) -> dict[str, Aligner]:
    """Both rows get the second round of training, so that the joint terms alone differ."""
    blank = Model(Scoring(("paper",), constraints=("modifier", "lineage")))
    first = train(training, init=blank, remember=False, settings=SETTINGS["paper"])
    return {
        row: Aligner.load(
            train(training, init=first, features=more, remember=False, settings=_SECOND_ROUND)
        )
        for row, more in (("phrases", ()), ("phrases, joint terms", ["joint"]))
    }


def variants(name: str, training: Sequence[Record]) -> dict[str, Aligner]:
    if name == "paper":
        return paper_variants(training)
    model = Model.load(name)
    joint = train(training, init=model, features=["joint"], remember=False, settings=_OVER_SCORER)
    return {
        "phrases": Aligner.load(model, gaps=False),
        "phrases, gaps": Aligner.load(model, gaps=True),
        "phrases, joint terms": Aligner.load(joint, gaps=False),
        "phrases, gaps, joint terms": Aligner.load(joint, gaps=True),
    }


def gapped_paraphrases(name: str) -> dict[str, object]:
    records = split_verb_records(Path(__file__).with_name("gapped_paraphrases.tsv"))[::2]
    row: dict[str, object] = {"model": name}
    for column, gaps in (("exact without gaps", False), ("exact with gaps", True)):
        found = (each.links for each in Aligner.load(name, gaps=gaps).align_many(records))
        row[column] = accuracy((record.links() for record in records), found)["exact"]
    return row


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--models", nargs="+", default=["paper", "precise", "deep-broad"])
    parser.add_argument("--pairs", type=int, help="of each test file (default: all)")
    parser.add_argument("--training-pairs", type=int, help="default: all")
    args, reader, rows = parser.parse_args(), Parser(), []
    for name in args.models:
        links = "sure" if name == "paper" else Model.load(name).links
        training = msr_majority(args.data, "dev")
        if links == "possible":
            training = list(read_records(args.data / "multimwa/mtref-dev.tsv"))
        aligners = variants(name, parsed(spread(training, args.training_pairs), reader))
        for corpus, file in _TESTS[links].items():
            records = parsed(spread(list(read_records(args.data / file)), args.pairs), reader)
            pairs = [Pair(record.source, record.target) for record in records]
            score_links(aligners["phrases"]._pipeline, pairs)
            head = {"model": name, "corpus": corpus}
            if pairs[0].link_logits is not None:
                rows.append(
                    head | {"program": "scorer alone"} | scorer_alone(pairs, records, links)
                )
            for program, aligner in aligners.items():
                rows.append(head | {"program": program} | measure(aligner, pairs, records, links))
    results = {
        "ablation": rows,
        "gapped paraphrases": [gapped_paraphrases(name) for name in args.models if name != "paper"],
    }
    for title, table in results.items():
        print_table(table, title)
    save_json(args.output, "ablation", results)


if __name__ == "__main__":
    main()
