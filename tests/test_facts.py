"""Reading facts, and comparing two of them."""

import pytest

from manli.facts import comparable, derivable, difference, digits_agree, follows, read_facts, same


def pairs(table):
    return [
        tuple(pair.strip().split(" | "))
        for pair in table.replace("\n", ";;").split(";;")
        if pair.strip()
    ]


def one(text):
    facts = read_facts(text)
    assert len(facts) == 1, facts
    return facts[0]


SAME = pairs("""
    1.2 million euros | €1,200,000 ;; £4bn | four billion pounds ;; two hundred and five | 205
    half a million | 500 000 ;; two dozen | 24 ;; 0.75 litres | 750 ml ;; 5 metres | 5m
    68 °F | 20 degrees Celsius ;; 5 million | 5m ;; 2 Feb 2020 | February 2nd, 2020
    25/12/2020 | December 25, 2020 ;; noon | 12:00 ;; the 3rd | the third ;; $24.5 | $24.50
    thirty (30) days | 30 days ;; ten percent (10%) | 10 per cent ;; .5 mg | 0.5 mg
    ½ cup | 0.5 cups
    1½ hours | 90 minutes ;; 1 hour 30 minutes | an hour and a half ;; half an hour | 30 min
    warmed by 2 °C | warmed by 3.6 °F ;; 300 kcal | 300 calories ;; 2 tonnes | 2,000 kg
    1 GB | 1024 MB ;; 1 GB | 1000 megabytes ;; 7/4/76 | July 4, 1976 ;; is ($75) | is -$75
    $(1.5) million | −$1,500,000 ;; 3 , 000 | 3,000 ;; $ 40 | 40 dollars ;; USD 40 | $40
    1991 -- 2000 | from 1991 to 2000 ;; 2007-11 | 2007–2011
    5-7 days | between five and seven days
    $5-10 million | $5 million to $10 million ;; 9:0-17:30 | 9 a.m. to 5:30 p.m.
    2-4 pm | 14:00-16:00
    3-5 May 2020 | May 3 to May 5, 2020 ;; May 3-5, 2020 | 3–5 May 2020
    Mon-Fri | Monday through Friday
    at least 18 | 18 or more ;; 18+ | no less than eighteen ;; ≤ 5 mg | up to 5 mg ;; ~40 | about 40
    4 × 10^-3 m | 4 mm ;; 1e6 | a million ;; 2.5 × 10⁻³ | 0.0025 ;; 5 m² | 5 square metres
    60 mph | 60 miles per hour ;; 5 mg/kg | 5 milligrams per kilogram ;; 10 km | 6.2 miles
    100 Mbps | 100 megabits per second ;; 50 mcg | 50 µg ;; 25 basis points | 0.25 percentage points
    twice a day | two times daily ;; monthly | per month ;; 10 business days | ten working days
    22 cents | $0.22 ;; half | 50% ;; 1 in 10 | one out of ten ;; 4/5 | 4 out of 5
    3x | three times
    Q3 2024 | third quarter of 2024 ;; the 1990s | the '90s ;; Phase II | Phase 2 ;; No. 4 | #4
    (202) 555-0143 | 202-555-0143 ;; COVID-19 | Covid-19 ;; CO₂ | CO2 ;; x != y | x ≠ y ;; ✅ | ✔️
    Help@Example.com | help@example.com ;; 5 kw | 5 kW ;; a 30-day trial | a trial of 30 days
    5'10" | 5 feet 10 inches ;; 12 months | one year ;; 4.0 | 4 ;; the first of May | May 1
    twenty-first | 21st ;; 1,5 kg | 1.5 kg ;; 20℃ | 20 °C ;; two and a half years | 30 months
    every 24 hours | daily ;; semi-annually | twice a year ;; v2.1 | version 2.1 ;; 3:1 | 3 to 1
    18 years of age or older | at least 18 years ;; 50p | £0.50 ;; tenfold | 10 times ;; 5 KG | 5 kg
    a ratio of 1.50 | a ratio of 1.5 ;; 1 800 555 0100 | 1-800-555-0100 ;; vitamin c | vitamin C
""")
FOLLOWS = pairs("""
    12.34 per cent | 12.3% ;; 48,212 | 48,000 ;; 412 | about 400 ;; 412 | under 500
    412 | over 400
    2020-02-02 | 2020 ;; 2 May 2020 | May 2020 ;; 1995 | the 1990s ;; 5-7 days | up to 7 days
    1991-2000 | 1991 ;; $1,234,567 | $1.2 million ;; 33% | a third ;; 52% | more than half
    3,400 | thousands ;; 97 | nearly 100 ;; more than 1,234 | over 1,200 ;; March 17 | the 17th
    Monday to Friday | Wednesday ;; https://www.example.com/a | example.com/a ;; 5 pm EST | 5 pm
    1887 | the 19th century ;; 1887 | the 1800s ;; 350 °F | 175 °C
    $150 million | over $100 million
""")
DIGITS_AGREE = pairs("""
    500 | $500 million ;; 58.0 | $58 ;; 24.5 | $24.50 ;; 5:30 | 5:30 pm ;; 84 | 84 years
    4.5 | 4.5 out of 5 ;; more than 400 | 400 ;; 1,500 | $1.5 billion ;; March 4 | March 4, 2025
""")
DIFFERENT = pairs("""
    412 | 400 ;; 12.3% | 12.34% ;; 2.5 mg | 3 mg ;; 12.34% | 12.4% ;; 5 ms | 5 m ;; 5 MWh | 5 MW
    $40 | 40 kg ;; 412 | over 500 ;; at most 5 | at least 5 ;; February 2020 | 2 February 2020
    1995 | about 1990 ;; 19:00 | 7 am ;; 9007199254740993 | 9007199254740992 ;; .25 mg | 25 mg
    3.2 | 3.20 ;; Python 3.11 | Python 3.1 ;; 007 | 7 ;; 10^-6 | 10^6 ;; 20 | –20 ;; is $9 | is ($9)
    p < 0.01 | p ≤ 0.01 ;; no more than 6 | no more than 8 ;; at least 30 days | at least 20 days
    up to $500 | $500 ;; AA | AA+ ;; ✓ | ✗ ;; [ ] | [x] ;; 9 mV | 9 MV ;; 8 Mb | 8 MB
    5 mg/kg | 5 mg
    weighs 9 pounds | £9 ;; rose by 2 °C | rose by 35.6 °F ;; 20 degrees | 68 degrees ;; 3-1 | 1-3
    03/04/2031 | 04/03/2031 ;; 2031-09-01 | 2031-01-09 ;; 30 days | 30 business days ;; -r | -R
    5% | 5 percentage points ;; 7(a) | 7(b) ;; /etc/Hosts | /etc/hosts ;; twice a day | twice a week
    Schedule A | Schedule B ;; Article IV | Article VI ;; x² | x³ ;; 5 m² | 5 m³ ;; $5 | C$5
    max_size | min_size ;; 2.1.3 | 2.1.4 ;; 90210 | 90200 ;; 9 am EST | 9 am PST ;; TNF-α | TNF-β
    1 pint | 1.2 pints ;; $5 million | $5 billion ;; 120/80 | 120/90 ;; 1:100 | 1:1000 ;; 12" | 12'
    5.25% | 5% ;; Section 4 | Section 4A ;; 5 mS | 5 ms ;; 5 mA | 5 MA ;; HER2+ | HER2- ;; Rh+ | Rh-
    Ctrl+C | Ctrl+V ;; Class A shares | Class B shares ;; income (1,200) | income 1,200
    $5 million | $5 ;; annually | semi-annually ;; x > 5 | x ≥ 5 ;; 5-7 days | more than 7 days
""")


@pytest.mark.parametrize(("a", "b"), SAME)
def test_one_value_in_two_forms(a, b):
    a, b = one(a), one(b)
    assert same(a, b) and same(b, a) and follows(a, b) and comparable(a, b)


@pytest.mark.parametrize(("stated", "claimed"), FOLLOWS)
def test_a_value_that_says_less(stated, claimed):
    stated, claimed = one(stated), one(claimed)
    assert follows(stated, claimed) and not same(stated, claimed)


@pytest.mark.parametrize(("stated", "claimed"), DIGITS_AGREE)
def test_a_value_that_needs_its_context(stated, claimed):
    stated, claimed = one(stated), one(claimed)
    assert digits_agree(stated, claimed) and not follows(stated, claimed)


@pytest.mark.parametrize(("stated", "claimed"), DIFFERENT)
def test_another_value(stated, claimed):
    stated, claimed = one(stated), one(claimed)
    assert not same(stated, claimed) and not digits_agree(stated, claimed)


@pytest.mark.parametrize(
    ("stated", "claimed", "reason"),
    pairs("""
        5 mg | 6 mg | number ;; 5 mg | 5 g | unit ;; $4 | €4 | unit ;; Monday | Friday | date
        5-7 days | 5-7 weeks | unit ;; A4 | A5 | number ;; a@b.org | c@b.org | literal
        1872 | 1827 | number ;; up to 30 days | 30 days | hedge ;; at most 5 | at least 5 | number
    """),
)
def test_the_reason(stated, claimed, reason):
    assert difference(one(stated), one(claimed)) == reason


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("Take 1 .5 mg tablet.", ["1", ".5 mg"]),
        ("Take 2 500 mg tablets daily.", ["2", "500 mg", "daily"]),
        ("Clause 5 may apply, and he may march.", ["5"]),
        ("No one told a third party, e.g. the U.S. and/or a well-known firm.", []),
        ("Run rm -rf / tmp, then edit ~/.ssh/config.", ["-rf", "/", "~/.ssh/config"]),
        ("It rose from 5 to 7% in mid-2020.", ["5", "7%", "2020"]),
        ("It costs $49/month (about £40).", ["$49", "/month", "about £40"]),
        ("At 2025-03-04T10:00:00Z, n=5.", ["2025-03-04", "T10:00:00Z", "=", "5"]),
        ("Give 5 mg/5 mL -lrb- N/A -rrb-", ["5 mg", "5 mL"]),
        ("Pay thirty (60)\n  days late.", ["thirty", "60"]),
        ("A 5-year-old won 3-1 on Monday.", ["5-year", "3-1", "Monday"]),
    ],
)
def test_where_facts_begin_and_end(text, facts):
    assert [fact.text for fact in read_facts(text)] == facts


@pytest.mark.parametrize(
    ("source", "right", "wrong"),
    [
        ("Rent is $800 and parking $50.", "$850", "850 kg"),
        ("Sales were $400 million, then $500 million.", "25%", "30%"),
        ("We bought 3 desks at $120.", "$360", "$380"),
        ("Born 5 May 1950, died 1 March 2010.", "59 years", "60 years"),
        ("It opens at 9 am. It shuts at 5 pm.", "9:00-17:00", "9:00-18:00"),
        ("The rate was 4% and is 4.5%.", "50 basis points", "5 basis points"),
    ],
)
def test_what_can_be_worked_out(source, right, wrong):
    assert derivable(one(right), read_facts(source))
    assert not derivable(one(wrong), read_facts(source))
