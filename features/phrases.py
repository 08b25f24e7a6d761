"""What can be told from one phrase: its head, whether it is a constituent, and its kind."""

import numpy as np

from manli.core.candidates import Candidates
from manli.features.words import CLASSES, pair_words

KINDS = (
    "word", "name word", "whole one-word name", "function word", "number", "verb",
    "scattered", "punctuated", "function words", "whole name", "part of a name", "titled name",
    "name with article", "quantity", "verb group", "verb with particle", "verb phrase",
    "compound noun", "noun with article", "noun phrase", "prepositional", "other",
)  # fmt: skip
_KIND = {name: number for number, name in enumerate(KINDS)}
_ADP, _DET, _NOUN, _NUM, _PROPN, _PUNCT, _VERB = map(
    CLASSES.index, ("ADP", "DET", "NOUN", "NUM", "PROPN", "PUNCT", "VERB")
)


class Phrases:
    """Arrays over the source phrases and then the target phrases.

    Tokens are numbered through both texts, which halves the number of array operations.
    """

    def __init__(self, candidates: Candidates) -> None:
        pair = candidates.pair
        source, target = pair.once(pair_words)
        n = len(source)
        self.split = len(candidates.source_phrases)
        tokens, sizes = candidates.phrase_tokens()
        self.starts, self.ends, self.sizes = starts, ends, _ = tokens[0], tokens[-1] + 1, sizes
        gapped = np.flatnonzero(ends - starts > sizes)
        self._target_start = n

        parents = np.array(
            [*pair.source.heads, *(h + n if h >= 0 else h for h in pair.target.heads)]
        )
        above = parents.take(tokens)
        tops = (above < starts) | (above >= ends)
        if len(gapped):
            tops[:, gapped] = (above[:, None, gapped] != tokens[:, gapped]).all(axis=1)
        self.heads = heads = (tokens * tops).max(axis=0)
        self.connected = ((tokens == heads) | ~tops).all(axis=0)
        subtrees = np.array([*pair.source.subtrees, *pair.target.subtrees])
        subtrees[n:] += n
        self.constituent = (subtrees[heads, 0] == starts) & (subtrees[heads, 1] == ends)
        self.constituent[gapped] = False

        classes = np.concatenate([source.classes, target.classes])
        function = np.concatenate([source.function, target.function])
        inside = classes.take(tokens)
        head, first, last = classes.take(heads), inside[0], inside[-1]
        all_names = (inside == _PROPN).all(axis=0)
        continues = np.zeros(len(classes) + 1, dtype=bool)
        continues[1:-1] = (classes[1:] == _PROPN) & (classes[:-1] == _PROPN)
        continues[n] = False
        whole_name = all_names & ~(continues.take(starts) | continues.take(ends))
        function_words = function.take(tokens)
        only_function = function_words.all(axis=0)
        one_content_word = (function_words | (tokens == heads)).all(axis=0)
        is_name, is_noun, is_verb = head == _PROPN, head == _NOUN, head == _VERB
        single, article = sizes == 1, first == _DET
        rules = {
            "whole one-word name": single & whole_name,
            "name word": single & is_name,
            "function word": single & (only_function | (head == _PUNCT)),
            "number": single & (head == _NUM),
            "verb": single & is_verb,
            "word": single,
            "whole name": whole_name,
            "part of a name": all_names,
            "function words": only_function,
            "scattered": ~self.connected,
            "punctuated": (first == _PUNCT) | (last == _PUNCT),
            "name with article": is_name & article,
            "titled name": is_name,
            "quantity": (head == _NUM) | (first == _NUM),
            "verb group": is_verb & one_content_word & (heads == ends - 1),
            "verb with particle": is_verb & one_content_word,
            "verb phrase": is_verb,
            "noun with article": is_noun & article,
            "compound noun": is_noun & ~function_words.any(axis=0),
            "noun phrase": is_noun,
            "prepositional": head == _ADP,
            "other": sizes > 0,
        }
        first_that_holds = np.array(list(rules.values())).argmax(axis=0)
        self.kinds = np.array([_KIND[name] for name in rules]).take(first_that_holds)

    def sides(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return values[: self.split], values[self.split :]

    def places(self, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """One token for each phrase, counted within its own text."""
        return tokens[: self.split], tokens[self.split :] - self._target_start


def equal_phrases(same_lemma: np.ndarray, longest: int) -> np.ndarray:
    """The boxes of two or more tokens a side whose lemmas are equal: (boxes, 4)."""
    found = [np.zeros((0, 4), dtype=np.intp)]
    runs = same_lemma
    for size in range(2, longest + 1):
        runs = runs[:-1, :-1] & same_lemma[size - 1 :, size - 1 :]
        rows, columns = runs.nonzero()
        if not len(rows):
            break
        found.append(np.array([rows, rows + size, columns, columns + size]).T)
    return np.concatenate(found)
