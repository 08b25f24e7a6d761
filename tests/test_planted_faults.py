"""Faults planted in real prose are flagged, and harmless changes are not, with no list of cases."""

import sys
from random import Random

import pytest
from samples import ROOT

import manli
from manli.checking import Checker
from manli.documents.sentences import sentence_spans

sys.path.append(str(ROOT / "benchmarks"))
import faults

PROSE = """The harbour board approved the plan on 14 May, after a debate that lasted 3 hours.
Engineers will replace 1,250 wooden piles with steel ones before the winter storms arrive.
The work should cost 8 percent more than the board's first estimate, its treasurer said.
Local fishermen blame the delay on a contractor that went bankrupt last spring.
A survey of 2,400 residents found that most families use the ferry at least twice a month.
The mayor called the old pier "a danger to every child" in a letter to the council.
Two insurers have refused the town's claim for the 37 boats that sank in the gale.
The museum lent the library a chart that shows the coast as it was in 1861.
Divers found the wreck in 19 metres of water, about 600 metres from the lighthouse.
The union praised the manager for keeping all 48 workers on full pay during the closure.
Tourists spent 12% less in the town's shops than they did in the previous summer.
The court fined the owner 15,000 euros for dumping paint into the inner basin.""".replace("\n", " ")
SENTENCES = [PROSE[start:end] for start, end in sentence_spans(PROSE)]


def gullible(pairs):
    return [(1, 0, 0)] * len(pairs)


def cases(plant, parser):
    chance, elsewhere = Random(plant.__name__), parser.parse((ROOT / "LICENSE").read_text())
    found = [(old, plant(parser.parse(old), elsewhere, chance)) for old in SENTENCES]
    assert len(found := [case for case in found if case[1]]) >= 3
    return found


def is_changed(old, new, **options):
    return any(b.status not in ("same", "reworded") for b in manli.diff(old, new, **options).blocks)


@pytest.mark.parametrize("plant", [faults.changed_digit, faults.changed_sign])
def test_no_judge_can_excuse_a_literal(plant, classic):
    checker = Checker.load(judge=gullible)
    for old, new in cases(plant, classic.parser):
        assert is_changed(old, new, aligner=classic, judge=gullible), new
        assert checker.check(PROSE, new).verdict != "entailment", new


@pytest.mark.parametrize("judge", ["rules", "base"])
@pytest.mark.parametrize("plant", [faults.swapped_word, faults.swapped_roles, faults.word_salad])
def test_changed_words_are_flagged(plant, judge, classic):
    checker = Checker.load(judge=judge)
    for old, new in cases(plant, classic.parser):
        assert is_changed(old, new, aligner=classic, judge=judge), new
        assert checker.check(PROSE, new).verdict != "entailment", new


@pytest.mark.parametrize("plant", faults.HARMLESS)
def test_a_harmless_change_passes(plant, classic):
    def sceptical(pairs):
        return [(0, 1, 0)] * len(pairs)

    checker = Checker.load("classic")
    for old, new in cases(plant, classic.parser):
        assert not is_changed(old, new, aligner=classic, judge=sceptical), new
        assert checker.check(PROSE, new).verdict == "entailment", new


@pytest.mark.parametrize("seed", range(4))
def test_every_changed_word_of_a_revision_is_in_its_account(seed, classic):
    from manli.accounting import account_for_revision

    chance = Random(seed)
    for old in SENTENCES:
        words = old.split()
        words[chance.randrange(len(words))] = "zebra"
        del words[chance.choice([k for k, word in enumerate(words) if word != "zebra"])]
        new = " ".join(words)
        account = account_for_revision(classic.align(old, new), gullible)
        shown = " ".join(new[slice(*e.target_chars)] for e in account.entries if e.target_chars)
        assert "zebra" in shown or account.reasons
        refused = account_for_revision(classic.align(old, new), lambda p: [(0, 1, 0)] * len(p))
        assert refused.reasons
