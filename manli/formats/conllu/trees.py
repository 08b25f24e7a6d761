"""Universal Dependencies trees in the conventions of spaCy's English pipelines.

The constraints and the shipped weights assume those: a preposition heads its object, a copula
its clause, and a conjunction hangs from the conjunct before it. A tree that already follows
them is left as it is.
"""

from manli.errors import InputError
from manli.text import ROOT

_RENAMED = {
    "obj": "dobj",
    "iobj": "dative",
    "nsubj:pass": "nsubjpass",
    "csubj:pass": "csubjpass",
    "aux:pass": "auxpass",
    "nmod:poss": "poss",
    "acl:relcl": "relcl",
    "compound:prt": "prt",
    "det:predet": "predet",
    "cc:preconj": "preconj",
    "obl": "npadvmod",
    "flat": "compound",
    "discourse": "intj",
}
_OF_THE_CLAUSE = {
    *("nsubj", "csubj", "aux", "mark", "advcl", "punct", "expl", "cc", "parataxis", "discourse"),
    "neg",
}
_NEGATIONS = ("not", "never")
_PREPOSITIONS = ("IN", "TO", "VBG", "VBN")


def to_spacy_tree(
    heads: list[int], relations: list[str], tags: list[str], lemmas: list[str]
) -> tuple[list[int], list[str]]:
    tree = _Tree(heads, list(map(_with_negation, relations, tags, lemmas)), tags)
    for change in (tree.lift_copula, tree.head_name_by_last, tree.chain_conjuncts):
        for token in range(len(heads)):
            change(token)
    for token in range(len(heads)):
        tree.lift_prepositions(token)
    tokens = range(len(heads))
    return list(map(tree.head, tokens)), list(map(tree.spacy_relation, tokens))


def _with_negation(relation: str, tag: str, lemma: str) -> str:
    """UD 2 calls "not" an adverb like any other, and UD 1 calls the determiner "no" a negation."""
    if relation == "neg" and tag == "DT":
        return "det"
    return "neg" if relation.partition(":")[0] == "advmod" and lemma in _NEGATIONS else relation


class _Tree:
    """A graph with an arc from each head to its dependents, and from ROOT to the roots."""

    def __init__(self, heads: list[int], relations: list[str], tags: list[str]) -> None:
        import networkx

        self.relations, self.tags = relations, tags
        self._graph = networkx.DiGraph()
        self._graph.add_node(ROOT)
        self._graph.add_edges_from((head, token) for token, head in enumerate(heads))
        if len(networkx.descendants(self._graph, ROOT)) < len(heads):
            token = min(token for token, _ in networkx.find_cycle(self._graph))
            raise InputError(f"the heads form a cycle through word {token + 1}")

    def head(self, token: int) -> int:
        return next(self._graph.predecessors(token))

    def kind(self, token: int) -> str:
        return self.relations[token].partition(":")[0]

    def children(self, token: int, *kinds: str) -> list[int]:
        found = self._graph.successors(token)
        return sorted(child for child in found if not kinds or self.kind(child) in kinds)

    def attach(self, token: int, head: int, relation: str | None = None) -> None:
        self._graph.remove_edge(self.head(token), token)
        self._graph.add_edge(head, token)
        self.relations[token] = relation or self.relations[token]

    def lift(self, child: int, below: str, relation: str | None = None) -> None:
        """Put a token in its parent's place, and the parent under it with the relation `below`."""
        parent = self.head(child)
        self.attach(child, self.head(parent), relation or self.relations[parent])
        self.attach(parent, child, below)

    def lift_copula(self, token: int) -> None:
        for copula in self.children(token, "cop")[-1:]:
            self.lift(copula, "acomp" if self.tags[token].startswith("JJ") else "attr")
            for child in self.children(token):
                is_clause = self.kind(child) == "conj" and self._is_clause(child)
                stands_before = self.kind(child) in ("obl", "advmod") and child < copula
                follows = self.kind(child) == "advmod" and child == copula + 1 < token - 1
                if self.kind(child) in _OF_THE_CLAUSE or is_clause or stands_before or follows:
                    self.attach(child, copula)

    def _is_clause(self, token: int) -> bool:
        return self.tags[token].startswith("VB") or bool(self.children(token, "cop", "nsubj"))

    def head_name_by_last(self, token: int) -> None:
        for last in [part for part in self.children(token, "flat") if part > token][-1:]:
            self.lift(last, "compound")
            for child in self.children(token):
                self.attach(child, last, "compound" if self.kind(child) == "flat" else None)

    def chain_conjuncts(self, token: int) -> None:
        if self.kind(token) == "conj" and self.head(token) != ROOT:
            earlier = [other for other in self.children(self.head(token), "conj") if other < token]
            while earlier:
                self.attach(token, earlier[-1])
                earlier = [other for other in self.children(earlier[-1], "conj") if other < token]
            for child in self.children(token, "cc", "punct"):
                if child < token and (self.kind(child) == "cc" or self.tags[child] in ",:"):
                    self.attach(child, self.head(token))

    def lift_prepositions(self, token: int) -> None:
        is_gerund = self.tags[token] == "VBG" and not self.children(token, "nsubj", "aux")
        relation = {"obl:agent": "agent", "conj": "conj"}.get(self.relations[token], "prep")
        for child in self.children(token, "case", "mark" if is_gerund else "case"):
            if self.tags[child] in _PREPOSITIONS:
                self.lift(child, "pcomp" if self.kind(child) == "mark" else "pobj", relation)
                relation = "prep"

    def spacy_relation(self, token: int) -> str:
        if self.head(token) == ROOT:
            return "ROOT"
        if self.kind(token) == "mark" and self.tags[token] == "TO":
            return "aux"
        kind = self.kind(token) if self.kind(token) not in ("_", "") else "dep"
        return _RENAMED.get(self.relations[token]) or _RENAMED.get(kind, kind)
