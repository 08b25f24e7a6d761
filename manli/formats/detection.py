"""Telling a file's format from its first lines, and from its extension where they leave doubt."""

import re

from manli.errors import InputError
from manli.formats import giza, ists
from manli.formats.link_files import NAACL_LINE, NUMBERED_LINKS
from manli.formats.links import is_pharaoh
from manli.formats.opening import InputFile
from manli.formats.plain import BARS
from manli.formats.tables.delimiters import fitness

_JSON = re.compile(r'\s*(\[\s*)*(\{\s*("[^"\n]*"\s*:|\})|\[\s*("[^\n]*"\s*[,\]]|\]\s*\Z))')
_XML = re.compile(r"\s*<(\?xml|!DOCTYPE|!--|entailment-corpus|[\w:-]+[^<>]*>\s*<pair\b)", re.I)
_CONLLU = re.compile(r"[0-9]+([-.][0-9]+)?(\t[^\t]*){5}\t([0-9]+|_)(\t[^\t]*){3}")
_MULTIMWA = re.compile(r"[^\t]*\t[^\t]*\t[^\t]*\t[^\t]*\t[^\t]*\t\d+\t\d+\t(\d+-\d+ ?)*(\t|$)")
_BY_SUFFIX = {
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".xml": "xml",
    ".conllu": "conllu",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".csv": "csv",
}


def detect(file: InputFile, need_texts: bool) -> str:
    """The name of the format of a file of pairs or of links."""
    if file.binary_format:
        return file.binary_format
    texts = [line.text for line in file.sample() if not line.blank][:100]
    if not texts:
        return "bars" if need_texts or file.suffix in _BY_SUFFIX else "pharaoh"

    def most(pattern: re.Pattern[str]) -> bool:
        return 2 * sum(bool(pattern.match(text)) for text in texts) > len(texts)

    if giza.COMMENT.match(texts[0]):
        return "msr" if "/ })" in file.head else "giza"
    if ists.OPENING.match(texts[0]):
        return "ists"
    if _XML.match(file.head):
        return "xml"
    named_json = _BY_SUFFIX.get(file.suffix) in ("json", "jsonl")
    if (named_json or _JSON.match(file.head) or most(_JSON)) and (kind := _json_kind(texts)):
        return kind
    if _is_conllu(file):
        return "conllu"
    if most(_MULTIMWA) and "N/A" in texts[0]:
        return "multimwa"
    links = [_is_links(text) for text in texts]
    if 2 * sum(links) > len(links) or all(links[:1] + links[2:]):
        return "pharaoh"
    if 2 * sum(bool(NAACL_LINE.fullmatch(text)) for text in texts) > len(texts):
        return "naacl"
    return _delimited_kind(file, texts)


def detect_side(file: InputFile) -> str:
    """The name of the format of one of two parallel files."""
    if _is_conllu(file):
        return "conllu"
    texts = [line.text for line in file.sample() if not line.blank]
    structured = _JSON.match(file.head) or _XML.match(file.head) or giza.COMMENT.match(file.head)
    if structured or 2 * sum(BARS in text for text in texts) > len(texts):
        raise InputError(
            f"{file.name} seems to hold whole pairs; leave out --target, "
            "or give --input-format lines if each line is one text"
        )
    return "lines"


def _is_links(text: str) -> bool:
    numbered = NUMBERED_LINKS.fullmatch(text)
    return is_pharaoh(text) or bool(numbered and (is_pharaoh(numbered[2]) or not numbered[2]))


def _is_conllu(file: InputFile) -> bool:
    texts = [line.text for line in file.sample() if not line.blank and line.text[0] != "#"][:20]
    shaped = sum(bool(_CONLLU.fullmatch(text.rstrip())) for text in texts)
    return file.suffix == ".conllu" or 2 * shaped > len(texts)


def _json_kind(texts: list[str]) -> str | None:
    whole = sum(text.strip()[0] + text.strip()[-1] in ("{}", "[]") for text in texts)
    opens = texts[0].strip() in ("[", "{") or texts[0].rstrip().endswith((",", "[", "{"))
    is_array = re.match(r"\s*\[\s*[\[{]", texts[0])
    if len(texts) > 1 and whole and not is_array and (not opens or whole == len(texts) - 1 > 1):
        return "jsonl" if texts[0].strip() not in ("[", "{") else "json"
    return "json" if texts[0].lstrip()[0] in "[{" else None


def _delimited_kind(file: InputFile, texts: list[str]) -> str:
    sample = file.sample()
    tabs, others = fitness(file, "\t", sample), max(fitness(file, d, sample) for d in ",;|")
    with_bars, with_tabs = (sum(mark in text for text in texts) for mark in (BARS, "\t"))
    by_suffix = _BY_SUFFIX.get(file.suffix)
    if tabs.finds_header or others.finds_header:
        return "tsv" if tabs.finds_header else "csv"
    rivals = {"tsv": with_tabs + 1, "csv": len(texts) // 2 + 1}.get(by_suffix or "", with_tabs)
    if with_bars >= max(rivals, 1):
        return "bars"
    if by_suffix == "csv":
        return "csv"
    if with_tabs:
        return "tsv"
    # Sentences have commas too, so without a header or an extension only tight, even ones count.
    if others.is_beyond_doubt and others.evenness >= 1 or file.options.source_column:
        return "csv"
    if by_suffix:
        return by_suffix
    raise InputError(
        f"{file.place(next(line.number for line in sample if not line.blank))}: no tab or {BARS} "
        "parts source from target; give the other side with --target, or name the --input-format"
    )
