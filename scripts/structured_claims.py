"""Claims made by program about tables, records, lists and talks, so their labels are known.

The corpora have few values from the wrong row, items under the wrong heading, or promises of the
wrong speaker. Names and items are drawn from real text, and the frames are written here.
"""

import json
import random
from collections.abc import Iterator, Sequence

from altered_claims import Altered

_MEASURES = [
    ("Weight", "{} kg", ("{s} weighs {v}", "the weight of {s} is {v}")),
    ("Cost", "€{}", ("{s} costs {v}", "you pay {v} for {s}", "{s} is priced at {v}")),
    ("Staff", "{}", ("{s} employs {v} people", "{s} has a staff of {v}")),
    ("Rooms", "{}", ("{s} has {v} rooms", "there are {v} rooms in {s}")),
    ("Top speed", "{} km/h", ("{s} reaches {v}", "{s} has a top speed of {v}")),
    ("Points", "{}", ("{s} scored {v} points", "{s} finished with {v} points")),
    ("Delivery (days)", "{}", ("{s} arrives in {v} days", "delivery of {s} takes {v} days")),
    ("Share", "{}%", ("{s} holds {v}", "{s} accounts for {v}")),
    ("Length (m)", "{}", ("{s} is {v} metres long", "{s} measures {v} m")),
    ("Sales 2019 ($ thousands)", "{}", ("{s} sold ${v},000 worth in 2019",)),
    ("Sales 2020 ($ thousands)", "{}", ("in 2020, sales of {s} were ${v},000",)),
]
_FEATURES = ["parking", "a lift", "night service", "air conditioning", "backups", "a spare key"]
_HAS = ("{s} has {f}", "{s} comes with {f}", "you get {f} with {s}")
_LACKS = ("{s} does not have {f}", "{s} lacks {f}", "{s} comes without {f}")
# Two headings that exclude each other, each with ways to say that an item stands under it.
_CONTRASTS = [
    (("What is covered", "{} is covered", "the policy covers {}"),
     ("What is not covered", "{} is not covered", "the policy excludes {}")),
    (("You may bring:", "you can bring {}", "{} is allowed"),
     ("Do not bring any of the following:", "you must not bring {}", "{} is forbidden")),
    (("Required", "{} is required", "you need {}"),
     ("Optional", "{} is optional", "you can do without {}")),
    (("Added in this version:", "{} was added", "this version introduces {}"),
     ("Removed in this version:", "{} was removed", "this version drops {}")),
    (("Frequent causes", "frequent causes include {}", "{} is often the cause"),
     ("Unusual causes", "unusual causes include {}", "{} is seldom the cause")),
    (("Free of charge", "{} is free", "there is no charge for {}"),
     ("Charged extra", "{} costs extra", "you pay extra for {}")),
]  # fmt: skip
_DEEDS = ["check", "order", "write up", "look into", "call about", "fix", "review", "book"]
_PROMISES = ("I'll {}.", "Yeah, I can {}.", "Let me {}.", "Okay, so I'm going to {}.")
_REPORTS = ("{} will {}", "{} offered to {}", "{} is going to {}")
_PROPOSALS = ("Should we {}?", "Maybe we could {}.", "How about we {}?")
_REPLIES = {True: ("Yes, let's do that.", "Good idea, agreed."), False: ("No, not now.", "No way.")}
_DECISIONS = ("they decided to {}", "the group will {}", "it was agreed to {}")

Example = tuple[str, Altered]


def _claim(clauses: Sequence[str]) -> Altered:
    words = " and ".join(clauses) + "."
    first = int(words.startswith("⟦"))
    words = words[:first] + words[first].upper() + words[first + 1 :]
    return Altered(words, "not_entailment" if "⟦" in words else "entailment")


def _table(chance: random.Random, names: list[str], things: list[str], is_right: bool) -> Example:
    measures, feature = chance.sample(_MEASURES, 3), chance.choice(_FEATURES)
    flag = feature.removeprefix("a ").capitalize()
    numbers = iter(chance.sample(range(2, chance.choice([40, 900])), 12))
    rows = [
        {"Name": name, **{key: form.format(next(numbers)) for key, form, _ in measures}}
        | {flag: chance.random() < 0.5}
        for name in names
    ]
    row, other = chance.sample(rows, 2)
    (key, _, frames), (second, _, more) = chance.sample(measures, 2)
    clauses = [chance.choice(more).format(s=row["Name"], v=row[second])] * chance.randint(0, 1)
    subject = "it" if clauses else row["Name"]
    if chance.random() < 0.35:
        said = chance.choice(_HAS if row[flag] == is_right else _LACKS)
        clauses.append(said.format(s=subject, f=feature if is_right else f"⟦{feature}⟧"))
    else:
        value = row[key] if is_right else f"⟦{other[key]}⟧"
        clauses.append(chance.choice(frames).format(s=subject, v=value))
    if chance.random() < 0.4:
        return json.dumps([{k.lower(): v for k, v in each.items()} for each in rows]), _claim(
            clauses
        )
    words: dict[object, str] = {True: "Yes", False: "No"}
    lines = [
        list(rows[0]),
        ["---"] * len(row),
        *([words.get(v, v) for v in r.values()] for r in rows),
    ]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines), _claim(clauses)


def _lists(chance: random.Random, names: list[str], things: list[str], is_right: bool) -> Example:
    sides = chance.sample(chance.choice(_CONTRASTS), 2)
    items = things[:3], things[3:6]
    text = "\n\n".join(
        "\n".join([heading if heading[-1] == ":" else f"## {heading}", *(f"- {x}" for x in under)])
        for (heading, *_), under in zip(sides, items, strict=True)
    )
    side = chance.randrange(2)
    named = chance.sample(items[side], chance.randint(1, 3))
    if not is_right:
        named[chance.randrange(len(named))] = f"⟦{chance.choice(items[1 - side])}⟧"
    listed = " and ".join(filter(None, [", ".join(named[:-1]), named[-1]]))
    frame = chance.choice(sides[side][1:])
    return text, _claim([(frame.replace("} is", "} are") if named[1:] else frame).format(listed)])


def _talk(chance: random.Random, names: list[str], things: list[str], is_right: bool) -> Example:
    people = [name.split()[0] for name in names]
    tasks = [f"{deed} the {x}" for deed, x in zip(chance.sample(_DEEDS, 4), things, strict=False)]
    turns = [(people[k], chance.choice(_PROMISES).format(tasks[k])) for k in range(3)]
    place = chance.randrange(4)
    is_agreed = is_right if (is_decision := chance.random() < 0.4) else chance.random() < 0.5
    turns[place:place] = [
        (people[0], chance.choice(_PROPOSALS).format(tasks[3])),
        (people[1], chance.choice(_REPLIES[is_agreed])),
    ]
    text = "\n".join(f"{who}: {words}" for who, words in turns)
    if is_decision:
        return text, _claim(
            [chance.choice(_DECISIONS).format(tasks[3] if is_right else f"⟦{tasks[3]}⟧")]
        )
    who, other = chance.sample(range(3), 2)
    person = people[who] if is_right else f"⟦{people[other]}⟧"
    return text, _claim([chance.choice(_REPORTS).format(person, tasks[who])])


def structured_claims(
    names: Sequence[str], things: Sequence[str], count: int, seed: int = 0
) -> Iterator[Example]:
    """`names` are of people or things, and `things` are common nouns."""
    chance = random.Random(seed)
    for number in range(count):
        make = chance.choice([_table, _table, _lists, _lists, _talk])
        yield make(chance, chance.sample(names, 3), chance.sample(things, 6), number % 2 == 0)
