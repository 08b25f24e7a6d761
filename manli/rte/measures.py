"""The numbers that describe one aligned pair, by name."""

import math
from collections.abc import Collection, Iterable, Iterator

from manli.rte.backing import backing_tokens, displacements
from manli.rte.correspondence import Correspondence
from manli.rte.mismatches import count_mismatches, opposites
from manli.rte.statement import FARTHEST, Statement
from manli.text import ROOT, Text

Measures = Iterator[tuple[str, float]]

_CLASSES = {
    "nouns": ("NOUN",),
    "verbs": ("VERB",),
    "adjectives": ("ADJ",),
    "adverbs": ("ADV",),
    "prepositions": ("ADP",),
}
_SUBSTITUTIONS = ("synonym", "hypernym", "hyponym", "derivation", "antonym", "similarity")


def measure(pair: Correspondence) -> dict[str, float]:
    """The same names in the same order for every pair, even an empty one."""
    backed = {j: tokens for j, tokens in backing_tokens(pair).items() if tokens}
    groups = (_overall, _coverage, _substitutions, _mismatches, _structure)
    return {name: float(value) for group in groups for name, value in group(pair, backed)}


def _mean(values: Iterable[float], default: float = 1.0) -> float:
    found = list(values)
    return sum(found) / len(found) if found else default


def _overall(pair: Correspondence, backed: dict[int, list[int]]) -> Measures:
    alignment, content = pair.alignment, pair.hypothesis.content
    size = max(len(alignment.target), 1)
    yield "score_per_token", alignment.score / size
    yield "link_score_per_token", sum(edit.score for edit in alignment.edits if edit.links) / size
    yield "mean_confidence", _mean(pair.confidence[j] for j in content)
    yield "log_hypothesis_length", math.log1p(len(alignment.target))
    yield "log_premise_length", math.log1p(len(alignment.source))
    likeness = pair.tables["match"].max(axis=0, initial=0)
    yield "mean_likeness", _mean(likeness[j] for j in content)
    scores = alignment.link_scores
    best = likeness if scores is None else scores.max(axis=0, initial=0)
    yield "mean_best_link", _mean(best[j] for j in content)
    yield "weakest_best_link", min((best[j] for j in content), default=1)


def _coverage(pair: Correspondence, backed: dict[int, list[int]]) -> Measures:
    hypothesis, premise = pair.hypothesis, pair.premise
    linked = {j for j, tokens in enumerate(pair.linked) if tokens}
    covered = linked.difference(hypothesis.content).union(backed)
    used = {i for j in covered for i in backed.get(j, pair.linked[j])}
    for name, tokens in _word_classes(hypothesis).items():
        yield f"coverage_{name}", _mean(j in covered for j in tokens)
        yield f"unaligned_{name}", sum(j not in covered for j in tokens)
    for name, tokens in _word_classes(premise).items():
        yield f"premise_coverage_{name}", _mean(i in used for i in tokens)
    yield "premise_unaligned_content", math.log1p(sum(i not in used for i in premise.content))
    text = hypothesis.text
    roots = [j for j, head in enumerate(text.heads) if head == ROOT]
    yield "unaligned_main_verb", any(j in hypothesis.content and j not in covered for j in roots)
    yield "hypothesis_is_copular", any(text.lemmas[j] == "be" for j in roots)
    for role in ("agent", "patient", "attr"):
        fillers = [hypothesis.roles[j][role] for j in roots if role in hypothesis.roles[j]]
        yield f"unaligned_{role}", any(j not in covered for j in fillers)
    yield "hypothesis_name_share", len(hypothesis.names) / max(len(hypothesis.content), 1)


def _word_classes(statement: Statement) -> dict[str, Collection[int]]:
    classes = statement.text.classes
    plain = [
        k for k in range(len(classes)) if k not in statement.names and k not in statement.numerals
    ]
    return {
        "tokens": range(len(classes)),
        "content": statement.content,
        "names": statement.names,
        "numbers": statement.numerals,
        **{name: [k for k in plain if classes[k] in kinds] for name, kinds in _CLASSES.items()},
    }


def _substitutions(pair: Correspondence, backed: dict[int, list[int]]) -> Measures:
    """How each hypothesis word that the premise lacks relates to the premise's spare words."""
    premise, hypothesis, tables = pair.premise, pair.hypothesis, pair.tables
    same = tables["same_lemma"]
    spare = [i for i in premise.content if not same[i].any()]
    new = [j for j in hypothesis.content if not same[:, j].any()]
    yield "new_words", len(new)
    yield "new_word_share", len(new) / max(len(hypothesis.content), 1)
    yield "dropped_word_share", len(spare) / max(len(premise.content), 1)
    for kind in _SUBSTITUTIONS:
        yield f"replaced_by_{kind}", sum(tables[kind][spare, j].max(initial=0) for j in new)
    unrelated = [j for j in new if not any(pair.alike(i, j) for i in premise.content)]
    yield "new_unrelated_words", len(unrelated)
    yield "replaced_by_unrelated", sum(bool(pair.linked[j]) for j in unrelated)
    closeness = [tables["similarity"][spare, j].max(initial=0) for j in new]
    yield "least_similar_new_word", min(closeness, default=1)
    yield (
        "dropped_unrelated_words",
        math.log1p(sum(not any(pair.alike(i, j) for j in hypothesis.content) for i in spare)),
    )
    prepositions = [j for j, name in enumerate(hypothesis.text.classes) if name == "ADP"]
    yield "new_prepositions", sum(not same[:, j].any() for j in prepositions)
    links = set(pair.alignment.links)
    kept = [(i, j) for i, j in links if same[i, j]]
    yield (
        "coverage_bigrams",
        sum((i + 1, j + 1) in links for i, j in kept) / max(len(pair.linked) - 1, 1),
    )


def _mismatches(pair: Correspondence, backed: dict[int, list[int]]) -> Measures:
    premise, hypothesis = pair.premise, pair.hypothesis
    for kind, count in count_mismatches(pair).items():
        yield f"mismatch_{kind}", min(count, 2)
    yield "name_displacement", max(displacements(pair), default=0)
    yield "opposites", any(opposites(pair))
    yield "premise_negated", bool(premise.negators)
    yield "hypothesis_negated", bool(hypothesis.negators)
    yield "one_side_negated", bool(premise.negators) != bool(hypothesis.negators)
    verbs = [
        i for j, tokens in backed.items() if hypothesis.text.classes[j] == "VERB" for i in tokens
    ]
    hedged = any(_hedged(premise, i) for i in verbs) and not hypothesis.hedges
    yield "mismatch_modality", hedged
    yield "premise_hedged", bool(premise.hedges)
    changed = 0
    for b, claimed in enumerate(hypothesis.roles):
        for a in backed.get(b, ()):
            for role in {"agent", "patient"} & claimed.keys() & premise.roles[a].keys():
                stated = premise.roles[a][role]
                inside = {stated, *premise.text.descendants(stated)}
                changed += all(
                    inside.isdisjoint(backed.get(j, ())) for j in hypothesis.mention(claimed[role])
                )
    yield "mismatch_argument", min(changed, 2)


def _hedged(statement: Statement, token: int) -> bool:
    text = statement.text
    near = [*text.ancestors(token)[:2], *statement.dependents(token, "aux", "mark", "advmod")]
    return not statement.hedges.isdisjoint(near)


def _structure(pair: Correspondence, backed: dict[int, list[int]]) -> Measures:
    """Whether words that belong together in the hypothesis do so in the premise."""
    premise, hypothesis = pair.premise, pair.hypothesis
    distances, edges = [], 0
    for j in hypothesis.content:
        for head in [k for k in hypothesis.text.ancestors(j) if k in hypothesis.content][:1]:
            edges += 1
            if j in backed and head in backed:
                distances.append(_distance(premise, backed[j][0], backed[head][0]))
    yield "coverage_dependencies", sum(d <= 1 for d in distances) / edges if edges else 1
    yield "stretched_dependencies", sum(d > 2 for d in distances)
    yield "mean_dependency_distance", _mean(distances)
    places = [tokens[0] for _, tokens in sorted(backed.items())]
    steps = list(zip(places, places[1:], strict=False))
    yield "order_kept", _mean(a <= b for a, b in steps)
    yield "log_widest_gap", math.log1p(max((abs(b - a) for a, b in steps), default=0))
    yield "farthest_neighbours", max((_distance(premise, a, b) for a, b in steps), default=0)
    yield "density", len(set(places)) / (max(places) - min(places) + 1) if places else 0
    yield "shallowest_match", min((_depth(premise.text, i) for i in places), default=FARTHEST)
    roots = [j for j in backed if hypothesis.text.heads[j] == ROOT]
    yield "main_verb_is_main", any(_depth(premise.text, backed[j][0]) == 0 for j in roots)


def _depth(text: Text, token: int) -> int:
    return min(len(text.ancestors(token)), FARTHEST)


def _distance(statement: Statement, first: int, second: int) -> int:
    """Steps between two tokens in the parse, counting only content words."""
    up, down = ({k, *statement.text.ancestors(k)} for k in (first, second))
    if up.isdisjoint(down):
        return FARTHEST
    return min(len((up ^ down).intersection(statement.content)), FARTHEST)
