"""Small closed vocabularies: grammatical roles, and the commonest function words."""

import numpy as np

from manli.features.words import Words, numbered

_RELATIONS = {
    "other": "",
    "root": "ROOT ccomp conj advcl parataxis",
    "clause": "relcl acl xcomp pcomp",
    "subject": "nsubj csubj expl",
    "object": "dobj nsubjpass dative",
    "predicate": "attr acomp oprd appos",
    "oblique": "pobj npadvmod",
    "modifier": "compound amod nmod nummod poss quantmod",
    "adverb": "advmod neg prt",
    "preposition": "prep agent mark case",
    "auxiliary": "aux auxpass",
}
ROLES = tuple(_RELATIONS)
_ROLE_NUMBERS = {
    relation: number
    for number, relations in enumerate(_RELATIONS.values())
    for relation in relations.split()
}
_COMMON = "the a of in to for on at by with from as and that be have 's not it he who . , \" ( )"
FUNCTION_WORDS = ("(any other)", *_COMMON.split())
_WORD_NUMBERS = {word: number for number, word in enumerate(FUNCTION_WORDS)}


def role_numbers(words: Words) -> np.ndarray:
    return numbered(words.text.relations, _ROLE_NUMBERS, 0)


def function_word_numbers(words: Words) -> np.ndarray:
    return numbered(words.lemmas, _WORD_NUMBERS, 0)
