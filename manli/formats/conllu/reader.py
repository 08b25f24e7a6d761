"""CoNLL-U: one side of each pair, with the user's own parse."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from manli.errors import InputError
from manli.formats.conllu.tags import penn_tag, word_class
from manli.formats.conllu.trees import to_spacy_tree
from manli.formats.opening import InputFile, Line
from manli.formats.records import Record
from manli.formats.rows import RecordOrError, blocks, each_block, excerpt, locate
from manli.text import ROOT, Text, Tokens

_COMMENT = re.compile(r"#\s*(sent_id|text)\s*=\s?(.*)")
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")
_ID, _FORM, _LEMMA, _UPOS, _XPOS, _FEATS, _HEAD, _DEPREL, _DEPS, _MISC = range(10)


def read_side(file: InputFile) -> Iterator[RecordOrError]:
    """Each sentence as the source of a record without a target."""
    sentences = (block for block in blocks(file, lambda line: line.blank) if _is_sentence(block))
    return each_block(file, partial(_record, file), sentences)


def _is_sentence(block: Sequence[Line]) -> bool:
    # Comments alone are an empty side if they name a sentence, and otherwise a file's header.
    return any(line.cut or line.text[0] != "#" or _COMMENT.match(line.text) for line in block)


def _record(file: InputFile, block: Sequence[Line]) -> Record:
    comments = {m[1]: m[2] for line in block if (m := _COMMENT.match(line.text))}
    words, spaces = _words([line for line in block if not line.text.startswith("#")])
    tokens = _tokens([word[_FORM] for word in words], spaces, comments.get("text", ""))
    id = comments.get("sent_id", "").strip()
    if words and all(word[_HEAD] == "_" for word in words):
        file.warn("some sentences have no heads, so they are parsed anew")
        return Record(id, tokens, "")
    file.options.limits.check_pair(len(words), 0)
    tags = [penn_tag(w[_XPOS], w[_UPOS], w[_FORM], w[_FEATS], w[_DEPREL]) for w in words]
    classes = [word_class(word[_UPOS], tag) for word, tag in zip(words, tags, strict=True)]
    lemmas = [word[_FORM if word[_LEMMA] in ("_", "") else _LEMMA].lower() for word in words]
    for k, word in enumerate(words):
        # Treebanks differ on this word, and our own parser does not.
        if word[_FORM].lower() in ("not", "n't", "n’t"):
            lemmas[k], tags[k], classes[k] = "not", "RB", "PART"
    heads, relations = to_spacy_tree(_heads(words), [word[_DEPREL] for word in words], tags, lemmas)
    text = Text(
        tokens.string,
        tokens.tokens,
        tokens.offsets,
        lemmas=tuple(lemmas),
        tags=tuple(tags),
        classes=tuple(classes),
        heads=tuple(heads),
        relations=tuple(relations),
    )
    return Record(id, text, "")


def _words(lines: list[Line]) -> tuple[list[list[str]], list[bool]]:
    """The syntactic words, and whether a space follows each."""
    words: list[list[str]] = []
    spaces, range_end, space_after_range = [], 0, True
    for line in lines:
        cells = line.text.rstrip().split("\t") if "\t" in line.text else line.text.split()
        if len(cells) != 10:
            raise InputError(f"line {line.number} has {len(cells)} columns, and CoNLL-U has 10")
        space = "SpaceAfter=No" not in cells[_MISC]
        if covered := _RANGE.fullmatch(cells[_ID]):
            range_end, space_after_range = int(covered[2]), space
        elif cells[_ID] == str(number := len(words) + 1):
            words.append(cells)
            spaces.append(
                space if number > range_end else number == range_end and space_after_range
            )
        elif not _EMPTY_NODE.fullmatch(cells[_ID]):
            raise InputError(
                f"line {line.number} has the id {excerpt(cells[_ID])} where {number} should be; "
                "a blank line must end each sentence"
            )
    return words, spaces


def _tokens(forms: list[str], spaces: list[bool], stated: str) -> Tokens:
    rebuilt = "".join(form + " " * space for form, space in zip(forms, spaces, strict=True))
    found = locate(forms, stated)
    return found if found is not None else locate(forms, rebuilt.rstrip(" ")) or Tokens.join(forms)


def _heads(words: list[list[str]]) -> list[int]:
    numbers = {str(k + 1): k for k in range(len(words))} | {"0": ROOT}
    for word in words:
        if word[_HEAD] not in numbers:
            raise InputError(
                f"word {word[_ID]} has the head {excerpt(word[_HEAD])}, "
                f"which is not from 0 to {len(words)}"
            )
    return [numbers[word[_HEAD]] for word in words]
