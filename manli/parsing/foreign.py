"""Texts that arrive as other libraries' objects: spaCy documents and NLTK trees."""

import sys
from dataclasses import dataclass
from typing import Any

from manli.errors import InputError
from manli.parsing.words import unescape
from manli.text import ROOT, Text, Tokens

Bracket = tuple[int, int, str]


@dataclass(frozen=True)
class BracketedTokens(Tokens):
    """Keeps a tree's phrases between tokenising and parsing."""

    brackets: tuple[Bracket, ...]


def _is_a(side: object, module: str, *names: str) -> bool:
    # Whoever holds such an object has imported its library, so we never need to.
    loaded = sys.modules.get(module)
    return any(isinstance(side, getattr(loaded, name, ())) for name in names)


def is_doc(side: object) -> bool:
    return _is_a(side, "spacy.tokens", "Doc", "Span")


def is_tree(side: object) -> bool:
    return _is_a(side, "nltk.tree", "Tree")


def from_doc(doc: Any, *, needs_tags: bool = True) -> Tokens:
    """The tokens of a Doc or a Span, as a Text if they carry a parse.

    White space stays a token where spaCy made it one, so that an index means the caller's token.
    """
    origin = doc[0].idx if len(doc) else 0
    words = tuple(token.text for token in doc)
    offsets = tuple((token.idx - origin, token.idx - origin + len(token)) for token in doc)
    visible = [token for token in doc if not token.is_space]
    if not all(token.dep and (token.tag or (token.pos and not needs_tags)) for token in visible):
        return Tokens(doc.text, words, offsets)
    places = {token.i: place for place, token in enumerate(doc) if not token.is_space}
    heads = tuple(_nearest_kept_ancestor(token, places) for token in doc)
    text = Text(
        doc.text,
        words,
        offsets,
        lemmas=tuple(lemma_of(token) for token in doc),
        tags=tuple(token.tag_ for token in doc),
        classes=tuple("PUNCT" if token.is_space else token.pos_ or "X" for token in doc),
        heads=heads,
        relations=tuple(
            "ROOT" if head == ROOT else token.dep_ or "dep"
            for token, head in zip(doc, heads, strict=True)
        ),
    )
    reached = sum(1 + len(text.descendants(k)) for k, head in enumerate(heads) if head == ROOT)
    if reached < len(text):
        raise InputError("the heads of the spaCy Doc form a cycle")
    return text


def lemma_of(token: Any) -> str:
    return unescape(token.lemma_ or token.text).lower()


def _nearest_kept_ancestor(token: Any, places: dict[int, int]) -> int:
    return next((places[above.i] for above in token.ancestors if above.i in places), ROOT)


def from_tree(tree: Any) -> BracketedTokens:
    """The leaves of a tree, without the Treebank's empty elements, and its phrases."""
    leaves: list[str] = []
    brackets: set[Bracket] = set()
    stack = [(tree, iter(tree), 0)]
    while stack:
        node, children, start = stack[-1]
        child = next(children, None)
        if child is None:
            stack.pop()
            is_tag = len(node) == 1 and isinstance(node[0], str)
            if len(leaves) > start and not is_tag and node.label() not in ("", "ROOT", "TOP"):
                brackets.add((start, len(leaves), str(node.label())))
        elif is_tree(child):
            if child.label() != "-NONE-":
                stack.append((child, iter(child), len(leaves)))
        else:
            # A chunker's leaves are (word, tag) pairs.
            word = child[0] if isinstance(child, tuple) and child else child
            if not isinstance(word, str):
                raise InputError(f"a tree's leaves must be strings, not {type(word).__name__}")
            leaves.append(word)
    tokens = Tokens.join(leaves)
    return BracketedTokens(tokens.string, tokens.tokens, tokens.offsets, tuple(sorted(brackets)))
