"""Rules for the small words that limit a statement: modals, hedges and exceptions."""

import re
from collections.abc import Iterator

from manli.documents.sentences import word_set
from manli.rte.conflicts import Clash
from manli.rte.correspondence import Correspondence
from manli.rte.statement import Statement
from manli.text import Span

_MODALS = {
    "may": "uncertain", "might": "uncertain", "could": "uncertain", "can": "allowed",
    "should": "advised", "ought": "advised", "must": "required", "shall": "required",
    "need": "required", "will": "certain",
}  # fmt: skip
_BEFORE_TO = {
    **dict.fromkeys(
        word_set("allowed permitted entitled free able authorized authorised"), "allowed"
    ),
    **dict.fromkeys(word_set("option right permission choose"), "allowed"),
    **dict.fromkeys(word_set("advised encouraged recommended urged invited ought"), "advised"),
    **dict.fromkeys(word_set("required obliged obligated need needs have has had"), "required"),
}
_DENIED = {"allowed": "forbidden", "advised": "discouraged", "required": "optional"}
_CHANGED_FORCE = {
    "uncertain": ("advised", "required", "certain", None),
    "allowed": ("advised", "required", "certain"),
    "advised": ("required", "certain"),
    "required": ("uncertain", "allowed", "advised"),
    "forbidden": ("optional",),
    "discouraged": ("forbidden",),
    "optional": ("forbidden", "discouraged"),
}
_HEDGING_MODIFIERS = word_set(
    "allegedly reportedly supposedly purportedly apparently seemingly probably possibly perhaps "
    "maybe presumably potentially likely unlikely almost nearly alleged suspected possible"
)
_HEDGING_HEADS = word_set(
    "suspect allege claim accuse believe think fear rumor rumour speculate suggest assume doubt "
    "appear seem likely unlikely possible hope plan intend expect aim try attempt want propose "
    "consider threaten promise predict pretend allegation suspicion speculation"
)
_ATTRIBUTIONS = word_set(
    "say tell accord report state argue charge if whether would set due schedule seek potential"
)
_EXCEPTION = re.compile(
    r"(?<!\S)(?:except(?:ing)?|unless|excluding|barring|other than|apart from|aside from|save for"
    r"|with the exception|but not|not including|provided(?: that| (?=the|it|they|you|he|she))"
    r"|(?:as|so) long as|on condition|subject to|(?<!even )(?<!as )if"
    r"|only (?:when|after|where|with))\b"
    r"|(?<=, )save\b(?= (?:the|those|that))|(?<=\S )but\b(?= (?:\S+ ){1,3}\.)"
)
_CLAUSE_MARKERS = ("if", "unless", "provided", "provided that", "as long as", "so long as")
_UNIVERSALS = word_set("all every each any everyone everybody everything anyone anything")
_LIMITING = word_set("but when where once some most many certain generally usually without only")


def changed_modals(pair: Correspondence) -> Iterator[Clash]:
    stated, claimed = _forces(pair.premise), _forces(pair.hypothesis)
    for j in pair.hypothesis.content:
        force, span = claimed.get(j, (None, (j, j + 1)))
        twins = [i for i in pair.premise.content if pair.correspond(i, j) and pair.alike(i, j)]
        if force is None and _is_hedged(pair.hypothesis):
            continue
        if twins and all(
            i in stated and force in _CHANGED_FORCE.get(stated[i][0], ()) for i in twins
        ):
            yield Clash("modal", stated[twins[0]][1], span)


def _forces(statement: Statement) -> dict[int, tuple[str, Span]]:
    """For each word under a modal: how strongly it is asserted or demanded, and by which tokens."""
    forms, text, found = statement.forms, statement.text, {}
    for k, form in enumerate(forms):
        is_modal = text.tags[k] == "MD" or forms[k : k + 2] == ["need", "not"]
        if is_modal:
            force = _MODALS.get(form) or _MODALS.get(statement.lemmas[k])
        else:
            force = _BEFORE_TO.get(form) if forms[k + 1 : k + 2] == ["to"] else None
        aside = forms[k + 2 : k + 14] if forms[k + 1 : k + 2] == [","] else []
        start = k + 3 + aside.index(",") if "," in aside else k + 1
        after = range(start, min(start + 5, len(forms)))
        word = next((w for w in after if w in statement.content and text.classes[w] != "ADV"), None)
        if force is None or word is None:
            continue
        if any(max(k - 3, 0) <= negator < word for negator in statement.negators):
            bans = is_modal and form in ("may", "must", "shall")
            force = "forbidden" if bans else _DENIED.get(force, "denied")
        found[word] = force, (k, k + 1 if is_modal else k + 2)
    return found


def _is_hedged(statement: Statement) -> bool:
    words = {*statement.lemmas, *statement.forms}
    hedges = _HEDGING_MODIFIERS, _HEDGING_HEADS, _ATTRIBUTIONS, ("may", "might", "could", "can")
    return not all(map(words.isdisjoint, hedges))


def dropped_hedges(pair: Correspondence) -> Iterator[Clash]:
    """What the premise only suspects, hopes or plans, stated as a fact."""
    premise, hypothesis = pair.premise, pair.hypothesis
    if _is_hedged(hypothesis) or hypothesis.forms[-1:] == ["?"]:
        return
    # "Guarded to keep him safe" says no more than "try to keep him safe".
    asserted = [j for j in hypothesis.content if hypothesis.text.tags[j - 1] != "TO"]
    for hedge in range(len(premise.text)):
        for i in [] if hedge in pair.used else _hedged_by(premise, hedge):
            for j in asserted:
                repeated = pair.tables["same_lemma"][:, j].sum() > 1
                if i in pair.partners[j] and pair.alike(i, j) and not repeated:
                    yield Clash("hedge", (hedge, hedge + 1), (j, j + 1))


def _hedged_by(statement: Statement, hedge: int) -> list[int]:
    found = []
    if statement.forms[hedge] in _HEDGING_MODIFIERS:
        after = [k for k in statement.content if hedge < k <= hedge + 3][:1]
        found += [k for k in after if k not in statement.numerals]
    if statement.lemmas[hedge] in _HEDGING_HEADS:
        found += statement.dependents(hedge, "ccomp", "xcomp", "acl")
        for preposition in statement.dependents(hedge, "prep"):
            found += statement.dependents(preposition, "pcomp")
        if not found and statement.text.tags[hedge] in ("VBP", "VBZ", "VBD"):
            found += _next_finite_verb(statement, hedge)
        found += [k for verb in found for k in statement.dependents(verb, "acomp", "attr")]
    return found


def _next_finite_verb(statement: Statement, token: int) -> list[int]:
    """For a clause without "that", which the parser often hangs the wrong way round."""
    text = statement.text
    for k in range(token + 1, min(token + 6, len(text))):
        if text.classes[k] in ("PUNCT", "CCONJ", "ADP", "SCONJ"):
            break
        if text.tags[k] in ("VBD", "VBZ", "VBP"):
            return [k]
    return []


def dropped_exceptions(pair: Correspondence) -> Iterator[Clash]:
    """A rule repeated without the exception or the condition that the premise puts on it."""
    premise, hypothesis = pair.premise, pair.hypothesis
    if _EXCEPTION.search(" ".join(hypothesis.forms)) or _LIMITING.intersection(hypothesis.forms):
        return
    words = " ".join(form.replace(" ", "_") for form in premise.forms)
    for marker in _EXCEPTION.finditer(words):
        first = words.count(" ", 0, marker.start())
        start, end = premise.sentence_around(first)
        last = next((k for k in range(first + 1, end) if premise.forms[k] in ",;.()"), end)
        excepted = [i for i in premise.content if first < i < last]
        if marker[0] == "but" and not _excepts(premise, start, first, last):
            continue
        if marker[0] not in _CLAUSE_MARKERS:
            # In "all staff other than interns get a bonus", the rule goes on after the exception.
            last = next((i for i in excepted if i in pair.used), last)
            excepted = [i for i in excepted if i < last]
        if not excepted or sum(i in pair.used for i in excepted) > len(excepted) / 2:
            continue
        before = [i for i in premise.content if start <= i < first][-2:]
        limited = before or [i for i in premise.content if last <= i < end][:2]
        places = [j for j in hypothesis.content if set(pair.partners[j]) & set(limited) & pair.used]
        if places:
            yield Clash("exception", (first, last), (places[0], places[-1] + 1))


def _excepts(statement: Statement, start: int, but: int, end: int) -> bool:
    """Whether a "but" is that of "every part but the battery"."""
    has_verb = not {"VERB", "AUX"}.isdisjoint(statement.text.classes[but:end])
    return not has_verb and not _UNIVERSALS.isdisjoint(statement.forms[start:but])
