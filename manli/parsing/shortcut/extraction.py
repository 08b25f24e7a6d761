"""Taking the weights and rules out of a loaded ``en_core_web_sm``, as plain data."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from manli.parsing.shortcut.splitting import Splitter

LAYOUT = 1
"""Raise it with any change to what is extracted, so that no older file in the cache is read."""

_WORD_CLASSES = ("adj", "adv", "noun", "verb", "punct")


class Extract(NamedTuple):
    arrays: dict[str, np.ndarray]
    rules: dict[str, Any]
    """All that is no array. JSON can hold it."""

    def save(self, file: Path) -> None:
        rules = np.frombuffer(json.dumps(self.rules).encode(), np.uint8)
        arrays: dict[str, Any] = self.arrays | {"rules": rules}
        np.savez(file, **arrays)

    @staticmethod
    def load(file: Path) -> "Extract":
        with np.load(file) as saved:
            arrays = dict(saved)
        return Extract(arrays, json.loads(arrays.pop("rules").tobytes()))

    def layer(self, name: str, *parameters: str) -> list[np.ndarray]:
        return [self.arrays[f"{name}.{parameter}"] for parameter in parameters]


def extract_from(nlp: Any) -> Extract:
    from spacy.lang.norm_exceptions import BASE_NORMS
    from spacy.symbols import IDS

    vectors, tagger, parser = map(nlp.get_pipe, ("tok2vec", "tagger", "parser"))
    embed = vectors.model.get_ref("embed")
    tables = [layer for layer in embed.walk(order="dfs_pre") if layer.name == "hashembed"]
    blocks = vectors.model.get_ref("encode").layers[0].layers
    narrow, hidden, output = parser.model.layers
    layers = {f"table{k}": table for k, table in enumerate(tables)}
    for name, model in (("mix", embed), *((f"block{k}", b) for k, b in enumerate(blocks))):
        own = (layer for layer in model.walk() if layer.name in ("maxout", "layernorm"))
        layers |= {f"{name}.{layer.name}": layer for layer in own}
    layers |= {"narrow": narrow.layers[-1], "hidden": hidden, "output": output}
    layers["tags"] = tagger.model.get_ref("softmax")
    arrays = {
        f"{name}.{parameter}": layer.get_param(parameter)
        for name, layer in layers.items()
        for parameter in layer.param_names
    }
    rules = {
        "meta": {key: nlp.meta[key] for key in ("lang", "name", "version")},
        "splitting": _splitting(nlp.tokenizer),
        "symbols": {name: int(number) for name, number in IDS.items()},
        "norms": BASE_NORMS,
        "norms_by_id": list(nlp.vocab.lookups.get_table("lexeme_norm").items()),
        "seeds": [table.attrs["seed"] for table in tables],
        "blocks": len(blocks),
        "tags": tagger.labels,
        "actions": list(map(parser.moves.get_class_name, range(output.get_dim("nO")))),
        "attributes": nlp.get_pipe("attribute_ruler").patterns,
        "lemmas": _lemma_tables(nlp.get_pipe("lemmatizer").lookups),
    }
    return Extract(arrays, rules)


def _splitting(tokenizer: Any) -> dict[str, Any]:
    from spacy.attrs import ORTH

    names = ("prefix_search", "suffix_search", "infix_finditer", "url_match")
    patterns = {name: getattr(tokenizer, name).__self__.pattern for name in names}
    cases = {chunk: [token[ORTH] for token in rule] for chunk, rule in tokenizer.rules.items()}
    plain = Splitter(patterns, {}, [])
    runs = [plain.split(chunk) for chunk in cases if plain.has_marks(chunk)]
    return {"patterns": patterns, "special_cases": cases, "special_runs": runs}


def _lemma_tables(lookups: Any) -> dict[str, Any]:
    index, exceptions, endings = (
        lookups.get_table(f"lemma_{name}") for name in ("index", "exc", "rules")
    )
    return {
        word_class.upper(): {
            # One string is read much faster than a list of them.
            "known": "\n".join(index.get(word_class, ())),
            "exceptions": exceptions.get(word_class, {}),
            "endings": endings.get(word_class, ()),
        }
        for word_class in _WORD_CLASSES
    }
