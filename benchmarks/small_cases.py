"""How many small cases `manli check` gets right, from a table with `premise`, `hypothesis`, and
`right`, which is ``pass`` or ``flag``."""

import argparse
import csv

from manli.rte import Checker


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", help="a TSV file")
    with open(parser.parse_args().cases, encoding="utf-8") as file:
        cases = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    wrong = [
        (case, evidence)
        for case, evidence in zip(cases, Checker.load().check_many(cases), strict=True)
        if (evidence.verdict == "entailment") != (case["right"] == "pass")
    ]
    for case, evidence in wrong:
        print(f"should {case['right']}, support {evidence.support:.2f}: {evidence}")
    print(f"{len(cases) - len(wrong)} of {len(cases)} right")


if __name__ == "__main__":
    main()
