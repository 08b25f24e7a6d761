"""What must hold of the facts of any text."""

import random
import re
import unicodedata
from itertools import pairwise, product

import pytest

from manli.facts import comparable, derivable, difference, digits_agree, follows, read_facts, same
from manli.facts.units import named

PROSE = """\
Pay $1,250.50 by 5 March 2031, with interest of 4.75% after 14 days (clause 12.3(b)).
Give 2.5 mg/kg every 6-8 hours, but no more than 400 mg, if the count is below 1.5 × 10^9 per litre.
The 12 V pump draws 350 mA at -15 °C, lifts 3/4 of 1,800 L and weighs 7.25 kg.
Revenue grew 13% to €482.6 million in Q3 2029, and the margin was -2.4% on 16,420 orders.
Upgrade from 2.14.7 to Python 3.12, open port 8443 on 192.168.1.20 and call 202-555-0143.
The side won 3-1 before 48,212 fans at 7:45 pm on 2028-11-19, its 23rd win since 1987.
Order A-10492 (account 4929123456781234) ships in 5 to 7 business days from 9:30 to 17:15.
""".splitlines()
PIECES = re.split(
    r"[|\n]",
    """0|1|2|5|12|30|007|100|000|1999|2024|1e99|10^-3|½|²|⁻|①|٣|.|,|:|/|-|--|–|+|±|%|$|£|(|)|[|]|'|"
<|=|>|≤|×|x|*|_|@|#|~|\\|✓|☐|😀|\ufe0f|\u200b|\t|\u00a0|℃|m|mg|k|M|h|in|pm|th|s|T|v|A|I|IV|İ
a|an|the|of|to|and|or|from|between
about|over|up to|or more|per|every|day|times|one|two|twenty
hundred|million|half|third|thirds|point|dozen|May|Jan|Monday|noon|daily|twice
Section|square|pounds|out of|www.|.com|was|century""",
)


def all_same(one, other):
    one, other = read_facts(one), read_facts(other)
    return len(one) == len(other) and all(map(same, one, other))


def jumbles(count, seed=0):
    rng = random.Random(seed)
    for _ in range(count):
        pieces = rng.choices(PIECES, k=rng.randint(1, 9))
        yield "".join(piece + rng.choice(["", " "]) for piece in pieces)


def check_jumble(text):
    facts = read_facts(text)
    assert all(fact.text == text[slice(*fact.chars)] != "" for fact in facts), text
    assert all(a.chars[1] <= b.chars[0] for a, b in pairwise(facts)), text
    covered = {k for fact in facts for k in range(*fact.chars)}
    for k, letter in enumerate(text):
        if letter.isnumeric() or unicodedata.category(letter) in ("Sm", "Sc", "So"):
            assert k in covered, text
    for a, b in product(facts, repeat=2):
        assert same(a, b) == same(b, a) and comparable(a, b) == comparable(b, a), text
        assert a is not b or (same(a, b) and follows(a, b)), text
        assert digits_agree(a, b) or not follows(a, b), text
        assert difference(a, b) in ("number", "unit", "date", "literal", "hedge"), text
    for fact in facts:
        derivable(fact, facts)


def test_any_text_is_read_whole_and_in_order():
    for text in jumbles(1500):
        check_jumble(text)


@pytest.mark.parametrize("sentence", PROSE)
def test_every_changed_digit_is_noticed(sentence):
    stated = read_facts(sentence)
    for digit in re.finditer(r"\d", sentence):
        for new in set("0123456789") - {digit[0]}:
            changed = sentence[: digit.start()] + new + sentence[digit.end() :]
            assert not all_same(sentence, changed), changed
            claimed = read_facts(changed)
            # A last digit that turns into a zero may be a rounding.
            if new != "0" and len(claimed) == len(stated):
                assert not all(map(digits_agree, stated, claimed)), changed


@pytest.mark.parametrize("sentence", PROSE)
def test_every_changed_sign_or_unit_is_noticed(sentence):
    swaps = {
        r"(?<= )-(?=\d)": "", r"(?<= )(?=[\d$€])": "-", r"\$": "£", "€": "$", "%": "", "°C": "°F",
        r"\bmg\b": "g", r"\bkg\b": "lb", "mA": "A", "days": "weeks", "hours": "days", "pm": "am",
        "million": "billion",
    }  # fmt: skip
    for pattern, new in swaps.items():
        for match in re.finditer(pattern, sentence):
            changed = sentence[: match.start()] + new + sentence[match.end() :]
            assert not all_same(sentence, changed), changed


@pytest.mark.parametrize("sentence", PROSE)
def test_harmless_reformatting_is_not(sentence):
    rng = random.Random(0)
    spaces = [" ", "\n", "\r\n", "  ", "\u00a0", "\n    "]
    versions = [re.sub(" ", lambda _: rng.choice(spaces), sentence) for _ in range(10)]
    for pattern, new in [
        (r"(?<=\d),(?=\d{3})", ""), (r"(?<=\d),(?=\d{3})", "\u202f"), ("%", " per cent"),
        (r"(?<= )-(?=\d)", "−"), (r"(?<= \d)-(?=\d )", "–"), (r"(?<=\d) (?=mg|kg|V|mA|°C|pm)", ""),
        (r"\$", "USD "), (" million", "m"), ("kg", "kilograms"), (r"(?<=\w)([,.)])(?= |$)", r" \1"),
    ]:  # fmt: skip
        versions.append(re.sub(pattern, new, sentence).replace("(b )", "(b)"))
    for version in versions:
        assert all_same(sentence, version), version


def test_the_sizes_of_units_agree_with_pint():
    registry = pytest.importorskip("pint").UnitRegistry()
    for group in [
        "m inch foot yard mile nmi micron km", "L gallon quart pint cup tbsp tsp cc mL",
        "g lb oz stone tonne mg", "s min hour day week fortnight", "mph kph knot",
        "J Wh kcal eV", "W hp kW", "Pa bar atm psi mmHg", "N lbf", "bit byte GB", "hectare acre",
    ]:  # fmt: skip
        base, *others = group.split()
        for unit in others:
            size = float(named(unit)[0].size / named(base)[0].size)
            assert size == pytest.approx(registry.Quantity(1, unit).to(base).magnitude, rel=1e-5)
