"""An alignment read as a premise and a hypothesis: which words really stand for which."""

from functools import cached_property

from manli.alignment import Alignment
from manli.core.pair import Pair
from manli.features.lexical import lexical_tables
from manli.rte.statement import Statement
from manli.text import ROOT

_LIKE = 0.5


class Correspondence:
    """Throughout, `i` is a token of the premise and `j` a token of the hypothesis."""

    def __init__(self, alignment: Alignment) -> None:
        self.alignment = alignment
        self.premise, self.hypothesis = Statement(alignment.source), Statement(alignment.target)
        self.tables = lexical_tables(Pair(alignment.source, alignment.target))
        self.linked: list[list[int]] = [[] for _ in alignment.target.tokens]
        """For each hypothesis token, the premise tokens that the aligner links it to."""
        self.confidence = [0.0] * len(alignment.target)
        for edit in alignment.edits:
            for i, j in edit.links:
                self.linked[j].append(i)
                self.confidence[j] = 1.0 if edit.confidence is None else edit.confidence

    @cached_property
    def partners(self) -> list[list[int]]:
        """`linked`, and for a content word left over, the same word in the premise.

        An alignment uses each word once, but a fact may be drawn on twice.
        """
        found = [list(tokens) for tokens in self.linked]
        same = self.tables["same_lemma"]
        for j in self.hypothesis.content:
            if not found[j] or (j in self.hypothesis.names and not same[found[j], j].any()):
                found[j] = same[:, j].nonzero()[0].tolist()[:1] or found[j]
        return found

    @cached_property
    def used(self) -> set[int]:
        """The premise tokens that something like them in the hypothesis stands for."""
        return {i for j, tokens in enumerate(self.partners) for i in tokens if self.alike(i, j)}

    @cached_property
    def spare_names(self) -> set[int]:
        """The tokens of the premise's names that the hypothesis has nothing like."""
        claimed = self.hypothesis.content
        return {i for i in self.premise.names if not any(self.alike(i, j) for j in claimed)}

    def alike(self, i: int, j: int) -> bool:
        """Whether spelling or WordNet says that the two words may mean the same."""
        tables = self.tables
        if tables["same_lemma"][i, j] or tables["in_acronym"][i, j] or tables["shortened"][i, j]:
            return True
        if self.opposed(i, j):
            return False
        if i in self.premise.names and j in self.hypothesis.names:
            # WordNet finds Monday much like Tuesday, and by spelling Iran is nearly Iraq.
            kinds = ("synonym", "derivation", "in_multiword", "in_compound", "contained", "kin")
            return (
                max(tables[kind][i, j] for kind in kinds) > _LIKE or tables["spelling"][i, j] > 0.8
            )
        return max(tables[kind][i, j] for kind in ("match", "hypernym", "hyponym", "kin")) > _LIKE

    def opposed(self, i: int, j: int) -> bool:
        return self.tables["antonym"][i, j] > max(_LIKE, self.tables["synonym"][i, j])

    def correspond(self, i: int, j: int) -> bool:
        if ROOT in (i, j):
            return False
        return i in self.linked[j] or bool(self.tables["same_lemma"][i, j])

    def shared_context(self, i: int, j: int) -> int:
        """How many content words stand in the same relation to both tokens."""
        premise, hypothesis = self.premise, self.hypothesis
        return sum(
            any(self.correspond(a, b) for a in premise.neighbours(i))
            for b in hypothesis.neighbours(j)
        )
