"""How many small cases `check` and `diff` get right, beside flagging any new word.

A case has `premise`, `hypothesis`, perhaps `question`, and `right`, which is ``pass`` or ``flag``.
Or it has `old`, `new`, the right status as `diff`, and `check`, which may also be ``any``.
"""

import argparse
import csv
import json
from pathlib import Path
from typing import Any

from common import print_table
from planted_faults import has_new_word

import manli
from manli.checking import Checker


def read_cases(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        if path.suffix == ".jsonl":
            return list(map(json.loads, file))
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def rates(name: str, wanted: list[bool], found: list[bool]) -> dict[str, Any]:
    pairs = list(zip(wanted, found, strict=True))
    return {
        "system": name,
        "flagged": f"{pairs.count((True, True))} of {wanted.count(True)}",
        "passed": f"{pairs.count((False, False))} of {wanted.count(False)}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, nargs="+", help="TSV or JSON Lines")
    parser.add_argument("--judge")
    args = parser.parse_args()
    checker = Checker.load(judge=args.judge)
    for path in args.cases:
        cases, rows = read_cases(path), []
        claims = [
            (c.get("premise", c.get("old")), c.get("hypothesis", c.get("new")), c.get("question"))
            + (c.get("right", c.get("check")) == "flag",)
            for c in cases
            if c.get("check") != "any"
        ]
        wanted = [claim[3] for claim in claims]
        rows.append(rates("any new word", wanted, [has_new_word(str(c[0]), c[1]) for c in claims]))
        results = [checker.check(*claim[:3]) for claim in claims]
        rows.append(rates("check", wanted, [each.verdict != "entailment" for each in results]))
        for is_wrong, evidence in zip(wanted, results, strict=True):
            if is_wrong == (evidence.verdict == "entailment"):
                print(f"check errs, at support {evidence.support:.2f}: {evidence.hypothesis}")
        if "diff" in cases[0]:
            diffs = (manli.diff(c["old"], c["new"], judge=args.judge) for c in cases)
            found = [any(b.status not in ("same", "reworded") for b in d.blocks) for d in diffs]
            rows.append(rates("diff", [c["diff"] == "changed" for c in cases], found))
            for case, is_changed in zip(cases, found, strict=True):
                if is_changed != (case["diff"] == "changed"):
                    print(f"diff errs: {case['old']} to {case['new']}")
        print_table(rows, path.name)


if __name__ == "__main__":
    main()
