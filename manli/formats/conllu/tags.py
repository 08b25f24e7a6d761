"""Penn Treebank tags and universal word classes, each from the other where one is missing."""

_TAGS_BY_CLASS = {
    "NOUN": "NN NNS",
    "PROPN": "NNP NNPS",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "AUX": "MD",
    "ADJ": "JJ JJR JJS AFX",
    "ADV": "RB RBR RBS WRB",
    "ADP": "IN RP",
    "DET": "DT PDT WDT",
    "PRON": "PRP PRP$ WP WP$ EX",
    "NUM": "CD",
    "CCONJ": "CC",
    "PART": "TO POS",
    "INTJ": "UH",
    "SYM": "SYM $ #",
    "PUNCT": ": . , `` '' -LRB- -RRB- HYPH NFP",
    "X": "XX FW LS ADD GW",
}
_CLASSES = {tag: name for name, tags in _TAGS_BY_CLASS.items() for tag in tags.split()}
_USUAL_TAGS = {name: tags.split()[0] for name, tags in _TAGS_BY_CLASS.items()}
_USUAL_TAGS |= {"AUX": "VB", "SCONJ": "IN", "CONJ": "CC", "PART": "RB"}

# For each word class, the tags that particular words have.
_BY_WORD = {
    "AUX": {"MD": "can ca could may might must shall should will wo would 'll ought"},
    "PART": {"TO": "to na", "POS": "'s ' s"},
    "DET": {"WDT": "which what whatever whichever"},
    "PRON": {"WDT": "which", "WP": "who whom what", "DT": "this these those", "EX": "there"},
    "ADV": {"WRB": "when where why how"},
    "PUNCT": {".": ". ! ?", ",": ",", "-LRB-": "( [", "-RRB-": ") ]", "``": "“ ‘", "''": "\" ” '"},
}
# And the tags that features or the relation imply, the first that applies.
_VERB_FORMS = {
    "VBG": "VerbForm=Ger",
    "VBN": "VerbForm=Part Tense=Past",
    "VBD": "Tense=Past",
    "VBZ": "VerbForm=Fin Number=Sing Person=3",
    "VBP": "VerbForm=Fin Tense=Pres",
}
_BY_FEATURES = {
    "NOUN": {"NNS": "Number=Plur"},
    "PROPN": {"NNPS": "Number=Plur"},
    "ADJ": {"JJR": "Degree=Cmp", "JJS": "Degree=Sup"},
    "PRON": {"PRP$": "Poss=Yes", "WDT": "PronType=Rel", "DT": "PronType=Dem"},
    "DET": {"PDT": "det:predet"},
    "ADP": {"RP": "compound:prt"},
    "VERB": _VERB_FORMS,
    "AUX": _VERB_FORMS,
}


def penn_tag(tag: str, word_class: str, form: str, features: str, relation: str) -> str:
    if tag in _CLASSES:
        return tag
    word = form.lower().replace("’", "'")
    for guess, words in _BY_WORD.get(word_class, {}).items():
        if word in words.split():
            return guess
    known = {*features.split("|"), relation}
    if {"VerbForm=Part", "Tense=Pres"} <= known:
        return "VBG"
    for guess, needed in _BY_FEATURES.get(word_class, {}).items():
        if known.issuperset(needed.split()):
            return guess
    return _USUAL_TAGS.get(word_class, "XX")


def word_class(given: str, tag: str) -> str:
    if given == "CONJ":
        return "CCONJ"
    return given if given in _USUAL_TAGS else _CLASSES[tag]
