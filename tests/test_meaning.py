"""Which edits are rewordings, and which change the meaning."""

import pytest

import manli
from manli.errors import ResourceError

CHANGED = [
    ("number", "Notice is due within [30|31] days."),
    ("number", "The fund holds [7.48|7.5] million dollars."),
    ("number", "The hall seats [about 100|about 105] people."),
    ("number", "The hall seats [at least|at most] 100 people."),
    ("number", "The term is [one year|two years]."),
    ("number", "See section [2.1.3|2.1.4] for details."),
    ("number", "Print it on [A4|A5] paper."),
    ("number", "We hired [|three ]engineers."),
    ("number", "Adults pay [20|10] euros and children pay [10|20] euros."),
    ("number", "Use the [first|second] door."),
    (None, "The fee is 5[%|] of the price."),
    ("modal", "Guests [have to |]sign the book."),
    ("conjunction", "You must bring a passport [and|or] a visa."),
    (None, "The committee [approved|was approved by] the board."),
    ("number", "The limit is [5|50] for each of the new users and [50|5] in all."),
    (None, "The [tenant|landlord] shall give the [landlord|tenant] a copy of the key."),
    (None, "Flights go from [Paris|Rome] to [Rome|Paris] daily."),
    (None, "[Ann|Bob] cooks the meal and [Bob|Ann] washes the dishes."),
    (None, "Press the [red|green] button to stop and the [green|red] one to start."),
    ("unit", "Notice is due within 30 [days|weeks]."),
    (None, "The lease ends on [2031-03-04|2031-04-03]."),
    ("date", "The shop is shut on [Monday|Tuesday]."),
    ("negation", "Pets are [|not ]allowed."),
    ("negation", "The warranty [doesn't|does] cover the battery."),
    ("negation", "Staff [never|always] work alone."),
    ("negation", "The software comes [with|without] a warranty."),
    ("negation", "You receive [an |a non-]exclusive licence."),
    ("negation", "The deposit is [refundable|nonrefundable]."),
    ("negation", "Ann [did not sign|signed] and Bob [paid|did not pay]."),
    ("modal", "You [may|must] keep a copy."),
    ("modal", "You [must|may] keep a copy."),
    ("modal", "The seller [shall|should] pay the fee."),
    ("modal", "The drug [can cause|causes] headaches."),
    ("modal", "Prices [will|might] rise."),
    ("modal", "THE BUYER [MAY|MUST] RETURN THE GOODS."),
    ("modal", "Tenants [may|must] paint and owners [must|may] repair."),
    ("name", "The case is heard in [Iran|Iraq]."),
    ("name", "Send it to Mr [Smith|Smyth]."),
    ("name", "[Alice|Maria] signs the contract."),
    ("name", "The [Licensor|Licensee] pays all costs."),
    ("name", "It is sold in France[| and Spain]."),
    ("role", "[Ann|Bob] owes money to [Bob|Ann]."),
    ("antonym", "Profits [rose|fell] last year."),
    ("quantifier", "[Some|All] members have a key."),
    ("order", "Pay [before|after] the delivery."),
    (None, "The [tenant|landlord] repairs the roof."),
    ("role", "The [licensor|licensee] repairs the roof."),
    (None, "[We|You] repair the roof."),
    (None, "Bring a towel[| and a padlock]."),
    (None, "Refunds are given[|, except for sale items]."),
    (None, "Paint the door [red|green]."),
    (None, "The contract is governed by [state|federal] law."),
    (None, "Write to [sales|legal]@example.org."),
]
REWORDED = [
    "Pick your favourite [colour|color].",
    "We [organise|organize] a tour of the [centre|center].",
    "You will [recieve|receive] a letter.",
    "Close [teh|the] door.",
    "Send an [e-mail|email] to the office.",
    "We use the [internet|Internet] daily.",
    "Bring a towel[|,] and a lock[.|!]",
    'She said ["yes"|“yes”] at once.',
    "We [don't|do not] sell data.",
    "You [can't|cannot] park here.",
    "It [won't|will not] work.",
    "Notice is due within [30|thirty] days.",
    "The fund holds [$2,000,000|$2 million].",
    "The rate is 5[%| percent].",
    "The lease ends on [March 4, 2031|4 March 2031].",
    "Members can [purchase|buy] timber.",
    "They live in a [big|large] house.",
    "The work will [begin|start] in the spring.",
    "The [doctor|physician] [assisted|helped] the patient.",
    "The results [show|demonstrate] a clear trend.",
    "You [must|have to] wear a helmet.",
    "We think [that |]the plan works.",
    "[On Sundays, guests are welcome|Guests are welcome on Sundays].",
    "[In 2030 sales were 5 million|Sales were 5 million in 2030].",
    "[Ann and Bob|Bob and Ann] signed the lease.",
    "The roof leaks[, and the|. The] door sticks.",
    "[The committee approved the plan|The plan was approved by the committee].",
]


def judged(edited, aligner):
    """`edited` shows each difference as [old|new]."""
    parts = [part.split("|") for part in edited.replace("]", "[").split("[")]
    old, new = ("".join(part[side] for part in parts) for side in (0, -1))
    (block,) = manli.diff(old, new, aligner=aligner).blocks
    return block


@pytest.mark.parametrize("model", ["classic", "precise"])
@pytest.mark.parametrize(("reason", "edited"), CHANGED)
def test_a_changed_fact_is_never_a_rewording(load, model, reason, edited):
    block = judged(edited, load(model))
    assert block.status == "changed"
    assert reason is None or reason in block.reasons


@pytest.mark.parametrize("model", ["classic", "precise"])
@pytest.mark.parametrize("edited", REWORDED)
def test_a_respelling_or_a_synonym_is_no_change_of_meaning(load, model, edited):
    block = judged(edited, load(model))
    assert (block.status, block.reasons) == ("reworded", ())


@pytest.mark.parametrize(
    "edited",
    [
        "If a tool breaks, [tell|inform] the manager [at once|immediately].",
        "We met [in order |]to talk.",
        "[Prior to|Before] leaving, lock the door.",
        "Please [get in touch with|contact] us.",
    ],
)
def test_the_network_sees_rewordings_that_the_rules_do_not(precise, edited):
    assert judged(edited, precise).status == "reworded"


def test_without_the_network_a_doubtful_block_is_changed(precise, monkeypatch, caplog):
    def offline(*arguments):
        raise ResourceError("cannot fetch the encoder")

    monkeypatch.setattr("manli.neural.judge.network.encoder_folder", offline)
    assert judged("Please [get in touch with|contact] us.", precise).reasons == ("content",)
    assert "by rules alone" in caplog.text and "cannot fetch the encoder" in caplog.text
