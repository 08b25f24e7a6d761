"""`manli check` beside the bare entailment network in torch, and its growth with the source.

Both judge the same claims on the same cores. The network is handed the sentences that manli
retrieves, and neither that retrieval nor any loading is counted in its time. It runs at the batch
size that suits it best. Needs torch and transformers.
"""

import math
import tracemalloc
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from claim_corpora import CORPORA, Answer, Item, read_corpus, scores
from claims import answer_of
from common import argument_parser, forget_parses, medians_in_turn, report, seconds, spread

from manli.documents.sentences import sentence_spans
from manli.parallel.cores import cores
from manli.rte import Checker
from manli.rte.cleaning import clean_claim
from manli.rte.retrieval import LONGEST_SENTENCE, Source

BARE_NETWORK = "cross-encoder/nli-deberta-v3-xsmall"
_BATCH_SIZES = (1, 8)

Pairs = Sequence[tuple[str, str]]


def retrieved_pairs(item: Item) -> list[tuple[str, str]]:
    source, text = Source(item["premise"]), item["hypothesis"]
    claims = filter(None, (clean_claim(text, s) for s in sentence_spans(text, LONGEST_SENTENCE)))
    return [
        (" ".join(source.sentence(k).string for k in source.retrieve(c.string).sentences), c.string)
        for c in claims
    ]


def bare_network() -> Callable[[Pairs, int], list[float]]:
    """Gives each pair's probability of entailment."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    torch.set_num_threads(cores())
    tokenizer = AutoTokenizer.from_pretrained(BARE_NETWORK)
    model = AutoModelForSequenceClassification.from_pretrained(BARE_NETWORK).float().eval()
    entailment = model.config.label2id["entailment"]

    @torch.inference_mode()
    def judge(pairs: Pairs, batch_size: int) -> list[float]:
        order = sorted(range(len(pairs)), key=lambda k: len("".join(pairs[k])))
        found: dict[int, float] = {}
        for start in range(0, len(order), batch_size):
            batch = order[start : start + batch_size]
            sides = ([pairs[k][side] for k in batch] for side in (0, 1))
            inputs = tokenizer(*sides, padding=True, truncation=True, return_tensors="pt")
            chances = model(**inputs).logits.softmax(-1)[:, entailment]
            found.update(zip(batch, chances.tolist(), strict=True))
        return [found[k] for k in range(len(pairs))]

    return judge


def race(checker: Checker, bare: Any, items: Sequence[Item], repeats: int) -> list[dict[str, Any]]:
    by_text = list(map(retrieved_pairs, items))
    pairs = [pair for each in by_text for pair in each]
    answers: dict[str, list[Answer]] = {}

    def run_check() -> None:
        forget_parses(checker.aligner)
        answers["manli check"] = list(map(answer_of, checker.check_many(items, jobs=None)))

    def run_bare(name: str, batch_size: int) -> None:
        chances = iter(bare(pairs, batch_size))
        answers[name] = [Answer(math.prod(next(chances) for _ in each)) for each in by_text]

    runs: dict[str, Any] = {"manli check": run_check}
    for size in _BATCH_SIZES:
        runs[f"torch, batches of {size}"] = partial(run_bare, f"torch, batches of {size}", size)
    times = medians_in_turn({name: partial(seconds, run) for name, run in runs.items()}, repeats)
    return [
        {"system": name, "claims": len(pairs), "claims a second": len(pairs) / times[name]}
        | {k: v for k, v in scores(items, answers[name]).items() if k in ("Spearman", "AUC")}
        for name in runs
    ]


def growth(checker: Checker, items: Sequence[Item], factors: Sequence[int]) -> list[dict[str, Any]]:
    """The same summaries, against their own articles among more and more others."""
    articles = list(dict.fromkeys(item["premise"] for item in items))
    rows = []
    for factor in factors:
        pairs = []
        for item in spread(items, 10):
            others = [article for article in articles if article != item["premise"]][: factor - 1]
            pairs.append(("\n\n".join([*others, item["premise"]]), item["hypothesis"]))
        forget_parses(checker.aligner)
        time = seconds(lambda pairs=pairs: list(checker.check_many(pairs)))
        tracemalloc.start()
        checker.check(*pairs[0])
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        rows.append(
            {
                "articles": factor,
                "source words": sum(len(source.split()) for source, _ in pairs) // len(pairs),
                "seconds a summary": time / len(pairs),
                "MB beyond the models": peak / 1e6,
            }
        )
    return rows


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--corpora", nargs="*", choices=CORPORA, default=list(CORPORA)[:3])
    parser.add_argument("--texts", type=int, help="use only this many texts of each corpus")
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--factors", nargs="*", type=int, default=[1, 10, 100])
    args = parser.parse_args()
    checker, warm_up = Checker.load(), ("The pier is 2 km long.", "It is 2,000 metres in length.")
    checker.check(*warm_up)
    if args.factors:
        rows = growth(checker, read_corpus(args.data, "QAGS CNN/DM"), args.factors)
        report(args.output, "check_growth", rows)
    if args.corpora:
        bare, rows = bare_network(), []
        bare([warm_up], 1)
        for corpus in args.corpora:
            items = spread(read_corpus(args.data, corpus), args.texts)
            rows += [{"corpus": corpus} | row for row in race(checker, bare, items, args.repeats)]
        report(args.output, "check_speed", rows)


if __name__ == "__main__":
    main()
