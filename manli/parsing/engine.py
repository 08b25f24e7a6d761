"""A loaded spaCy pipeline, run on tokens that are already decided."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from manli.parsing.tokenizer import Tokenizer
from manli.parsing.words import Sentence, stand_in
from manli.text import ROOT

# spaCy's tokenizer gives these norms, and its models were trained with them.
_CLITIC_NORMS = {"n't": "not", "'ll": "will", "'re": "are", "'ve": "have", "'m": "am"}
_CLITIC_NORMS |= {clitic.replace("'", "’"): norm for clitic, norm in _CLITIC_NORMS.items()}
_NORMS_BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall"}


class Parse(NamedTuple):
    """The fields that a Text adds to its Tokens."""

    lemmas: tuple[str, ...]
    tags: tuple[str, ...]
    classes: tuple[str, ...]
    heads: tuple[int, ...]
    relations: tuple[str, ...]


class Engine:
    """Not thread-safe: the Parser holds a lock round it."""

    def __init__(self, nlp: Any) -> None:
        self.nlp = nlp
        self.tokenizer = Tokenizer(nlp.tokenizer)

    def parse(self, sentences: Sequence[Sentence]) -> list[Parse]:
        docs = self.nlp.pipe([self.make_doc(sentence) for sentence in sentences], batch_size=64)
        return [_read(doc, sentence) for doc, sentence in zip(docs, sentences, strict=True)]

    def make_doc(self, sentence: Sentence) -> Any:
        from spacy.tokens import Doc

        words = [stand_in(word) for word in sentence.words]
        doc = Doc(self.nlp.vocab, words=words, spaces=list(sentence.spaces))
        for place, word in enumerate(words):
            if norm := _CLITIC_NORMS.get(word.lower()):
                doc[place].norm_ = norm
                if norm == "not" and place and words[place - 1].lower() in _NORMS_BEFORE_NOT:
                    doc[place - 1].norm_ = _NORMS_BEFORE_NOT[words[place - 1].lower()]
        return doc


def _read(doc: Any, sentence: Sentence) -> Parse:
    return Parse(
        lemmas=tuple(
            (token.lemma_ or word if token.text == word else word).lower()
            for token, word in zip(doc, sentence.words, strict=True)
        ),
        tags=tuple(token.tag_ for token in doc),
        classes=tuple(token.pos_ or "X" for token in doc),
        heads=tuple(ROOT if token.head.i == token.i else token.head.i for token in doc),
        relations=tuple(token.dep_ for token in doc),
    )
