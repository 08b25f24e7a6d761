"""A row to check, as tools for evaluating answers save it: passages, question and reply."""

import ast
import json
import re
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from manli.errors import InputError
from manli.formats.columns import (
    PASSAGE_LISTS,
    ColumnPositions,
    find_columns,
    plain_name,
    position_of,
)
from manli.formats.fields import id_of, is_blank, printed_tokens, record_of
from manli.formats.options import ReadOptions
from manli.formats.records import Record
from manli.formats.rows import RowError, excerpt

_QUESTIONS = ("question", "userinput", "query", "userquery")
_IDS = {"retrievedcontexts": "retrievedcontextids", "referencecontexts": "referencecontextids"}
# DeepEval joins passages with a bare bar. A Markdown table's have spaces or dashes by them.
_JOINING_BAR = re.compile(r"(?<=[^\s|:-])\|(?=[^\s|:-])")
_TABLE_RULE = re.compile(r"-\|:?-")
_WORDS_IN_A_TOKEN = 1.5
"""At most, on average: a list of tokens may hold the odd "New York"."""
_WITH_SOURCE = re.compile(r"deepeval_source=(.*?),deepeval_context=(.*)", re.DOTALL)


def question_position(
    names: Sequence[str], columns: ColumnPositions, options: ReadOptions
) -> int | None:
    if options.question_column is not None:
        return position_of(names, str(options.question_column))
    plain = ["" if k in columns else plain_name(name) for k, name in enumerate(names)]
    # Elsewhere, an input is as likely to be the article that was summarised.
    usual = (*_QUESTIONS, "input") if _is_deepeval(names, columns) else _QUESTIONS
    return next((plain.index(name) for name in usual if name in plain), None)


def answer_record(
    names: Sequence[str], values: Sequence[Any], columns: ColumnPositions, options: ReadOptions
) -> tuple[Record, set[int | None]]:
    """The record, and the positions of the values that it has used."""
    plain, values = [plain_name(name) for name in names], list(values)
    is_deepeval = _is_deepeval(names, columns)
    if is_deepeval and columns.id is None and "name" in plain:
        columns = columns._replace(id=plain.index("name"))
    if is_deepeval and not options.source_column and "context" in plain:
        retrieved = values[columns.source]
        if is_blank(retrieved) or retrieved == []:
            values[columns.source] = values[plain.index("context")] or retrieved
    ids_at = plain.index(_IDS[name]) if _IDS.get(name := plain[columns.source]) in plain else None
    asked_at = question_position(names, columns, options)
    try:
        premise = _premise(values[columns.source], name in PASSAGE_LISTS, is_deepeval)
        if ids_at is not None and isinstance(premise, list):
            premise = _with_ids(premise, _unprinted(values[ids_at]))
        question = None if asked_at is None else _question(values[asked_at])
    except InputError as error:
        named = RowError(str(error))
        named.id = "" if columns.id is None else id_of(values[columns.id])
        raise named from None
    if premise is not None:
        values[columns.source] = json.dumps(premise, ensure_ascii=False, default=str)
    record = replace(record_of(values, columns, options), question=question, premise=premise)
    return record, {*columns, asked_at, ids_at}


def answer_parts(row: Mapping[Any, Any]) -> tuple[Any, Any, str | None]:
    """The premise, the hypothesis and the question in a dict, by the names that files give them."""
    names, options = [str(key) for key in row], ReadOptions(for_checking=True)
    values = [value.tolist() if hasattr(value, "tolist") else value for value in row.values()]
    columns = find_columns(names, options)._replace(sure=None, possible=None)
    record, _ = answer_record(names, values, columns, options)
    return (
        record.source if record.premise is None else record.premise,
        record.target,
        record.question,
    )


def are_tokens(strings: Sequence[str]) -> bool:
    """Whether they are the words of one text, and not passages."""
    return sum(len(each.split()) for each in strings) <= _WORDS_IN_A_TOKEN * len(strings)


def _is_deepeval(names: Sequence[str], columns: ColumnPositions) -> bool:
    return plain_name(names[columns.target]) == "actualoutput"


def _premise(value: Any, is_list: bool, is_deepeval: bool) -> list[Any] | dict[str, Any] | None:
    """None for a plain text, or for a list of words that may be its tokens."""
    if isinstance(value, str):
        listed = _unprinted(value)
        # Other JSON stays as it was typed, since that is what the ranges count in.
        if isinstance(listed, list) and all(map(_is_passage, listed)) and (listed or is_list):
            value = listed
        elif is_deepeval and value.strip():
            value = [value] if _TABLE_RULE.search(value) else _JOINING_BAR.split(value)
    if isinstance(value, dict):
        return value
    if not isinstance(value, list):
        return None
    if not all(map(_is_passage, value)):
        return value
    are_words = all(isinstance(item, str) for item in value) and are_tokens(value)
    return None if are_words and not (is_list or is_deepeval) else list(map(_passage, value))


def _is_passage(item: Any) -> bool:
    if isinstance(item, dict):
        return isinstance(item.get("text", item.get("page_content")), str)
    return isinstance(item, str)


def _passage(item: str | dict[str, Any]) -> dict[str, Any]:
    if isinstance(item, str):
        named = _WITH_SOURCE.fullmatch(item)
        return {"text": named[2], "id": named[1]} if named else {"text": item}
    if "text" in item:
        return item
    # As LangChain saves a document.
    metadata = item["metadata"] if isinstance(item.get("metadata"), dict) else {}
    name = id_of(item.get("id")) or id_of(metadata.get("source"))
    return {"text": item["page_content"]} | ({"id": name} if name else {})


def _with_ids(passages: list[Any], ids: Any) -> list[Any]:
    if is_blank(ids) or ids == [] or not all(map(_is_passage, passages)):
        return passages
    if not isinstance(ids, list) or len(ids) != len(passages):
        raise InputError(f"there are {len(passages)} passages, but their ids are {excerpt(ids)}")
    return [passage | {"id": id_of(id)} for passage, id in zip(passages, ids, strict=True)]


def _unprinted(value: Any) -> Any:
    """A list that a table holds as Python, NumPy or JSON prints it. Any other value stays."""
    if not isinstance(value, str) or not value.lstrip().startswith("["):
        return value
    if (strings := printed_tokens(value)) is not None:
        return strings
    for read in (json.loads, ast.literal_eval):
        errors = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)
        with suppress(*errors), warnings.catch_warnings(action="ignore"):
            return read(value.strip())
    return value


def _question(value: Any) -> str | None:
    if is_blank(value):
        return None
    if not isinstance(value, str | int | float):
        raise InputError(f"the question must be a string, not {excerpt(value)}")
    return str(value)
