"""The way in: from paths to records, whatever the format."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import fields, replace
from typing import Any

from manli._util import arguments
from manli._util.files import PathLike
from manli.errors import InputError, UsageError, unknown_name
from manli.formats import giza, ists, json_records, link_files, plain, rte_xml, sheets
from manli.formats.conllu import reader as conllu
from manli.formats.detection import detect, detect_side
from manli.formats.opening import InputFile, open_input
from manli.formats.options import ReadOptions
from manli.formats.pairing import in_step, join_links, join_sides
from manli.formats.records import Record
from manli.formats.rows import RecordOrError, RowError, tokens_of
from manli.formats.tables import reader as tables

Reader = Callable[[InputFile], Iterator[RecordOrError]]

PAIR_READERS: dict[str, Reader] = {
    "bars": plain.read_bars,
    "tsv": tables.read_tsv,
    "csv": tables.read_csv,
    "xlsx": sheets.read_xlsx,
    "parquet": sheets.read_parquet,
    "json": json_records.read_json,
    "jsonl": json_records.read_jsonl,
    "xml": rte_xml.read_xml,
    "jacana": json_records.read_json,
    "msr": giza.read_msr,
    "giza": giza.read_giza,
    "multimwa": tables.read_multimwa,
    "ists": ists.read_ists,
}
SIDE_READERS: dict[str, Reader] = {"lines": plain.read_side, "conllu": conllu.read_side}
LINK_READERS: dict[str, Reader] = {
    "pharaoh": link_files.read_pharaoh,
    "naacl": link_files.read_naacl,
}
FORMATS = (*PAIR_READERS, *SIDE_READERS, *LINK_READERS)

_COUNTED_FROM_ONE = ("msr", "giza", "ists", "naacl")
_ENOUGH_LINKS_TO_DOUBT = 5


def read_records(
    path: PathLike,
    *,
    format: str | None = None,
    target: PathLike | None = None,
    gold: PathLike | None = None,
    **options: Any,
) -> Iterator[Record]:
    """Yield the pairs of a file lazily, and raise InputError at the first bad one.

    `path` may be ``-`` for standard input. `target` is the second of two parallel files, and
    `gold` a file of links for the pairs. The `options` are the fields of ReadOptions.
    """
    for name, value in (("path", path), ("target", target), ("gold", gold)):
        if value is not None or name == "path":
            arguments.path(name, value, "the name of a file")
    known = [field.name for field in fields(ReadOptions)]
    for name in options:
        arguments.one_of("reading option", name, known)
    return _records(read_rows(path, ReadOptions(**options), format, target, gold))


def _records(rows: Generator[RecordOrError, None, None]) -> Iterator[Record]:
    with closing(rows):
        yield from map(checked, rows)


def checked(row: RecordOrError) -> Record:
    if isinstance(row, RowError):
        raise row
    return row


def read_rows(
    path: PathLike,
    options: ReadOptions,
    format: str | None = None,
    target: PathLike | None = None,
    gold: PathLike | None = None,
    *,
    need_texts: bool = True,
) -> Generator[RecordOrError, None, None]:
    """Yield each pair, or the error that stands in its place."""
    if [path, target, gold].count("-") > 1:
        raise UsageError("only one file can come from standard input")
    with ExitStack() as stack:
        if target is None:
            own = options if gold is None else replace(options, one_based=False)
            pairs = stack.enter_context(open_pairs(path, own, format, need_texts=need_texts))
            rows, file = pairs.rows, pairs.file
        else:
            rows, file = _parallel(stack, path, target, options, format)
        if gold is not None:
            unnamed = ReadOptions(one_based=options.one_based, limits=options.limits)
            links = stack.enter_context(open_pairs(gold, unnamed))
            rows = (join_links(a, b, links.base) for a, b in beside(rows, file, links))
        for number, row in enumerate(rows, 1):
            if isinstance(row, RowError):
                row.id = row.id or str(number)
            elif options.tokenized and row.sure is None:
                source, other = tokens_of(row.source), tokens_of(row.target)
                row = replace(row, id=row.id or str(number), source=source, target=other)
            elif not row.id:
                row = replace(row, id=str(number))
            yield row


class PairFile:
    """An open file of pairs or of links, and its format."""

    def __init__(self, file: InputFile, format: str | None, *, need_texts: bool = False) -> None:
        format = format or detect(file, need_texts)
        if format in sheets.BINARY_FORMATS and format != file.binary_format:
            raise InputError(f"{file.name} is no {format} file")
        if format in SIDE_READERS:
            raise InputError(f"{file.name} holds one side of each pair; give the other as --target")
        if format in LINK_READERS and need_texts:
            raise InputError(f"{file.name} holds links and no texts; give it as --gold beside them")
        self.file, self.format = file, format
        self.base = None if format in _COUNTED_FROM_ONE else int(file.options.one_based)
        self.rows: Iterator[RecordOrError] = (PAIR_READERS | LINK_READERS)[format](file)
        if self.base == 0:
            self.rows = self._doubting_base(self.rows)

    def _doubting_base(self, rows: Iterable[RecordOrError]) -> Iterator[RecordOrError]:
        # Links that count from 1 can all be in range, and a file may have no texts to check.
        links, has_zero = 0, False
        for row in rows:
            if not has_zero and isinstance(row, Record):
                links += len(found := row.links("possible"))
                has_zero = any(0 in link for link in found)
            yield row
        if links >= _ENOUGH_LINKS_TO_DOUBT and not has_zero:
            self.file.warn("no link uses position 0; if the links count from 1, give --one-based")


@contextmanager
def open_pairs(
    path: PathLike, options: ReadOptions, format: str | None = None, *, need_texts: bool = False
) -> Iterator[PairFile]:
    if format is not None and format not in FORMATS:
        raise unknown_name("input format", format, FORMATS)
    with open_input(path, options) as file:
        yield PairFile(file, format, need_texts=need_texts)


def beside(
    rows: Iterable[RecordOrError], file: InputFile, links: PairFile
) -> Iterator[tuple[RecordOrError, ...]]:
    """Each of the `rows` of `file` with the row of `links` for the same pair."""
    if links.format != "naacl":
        return in_step([rows, links.rows], [file.name, links.file.name])
    is_wrapped = bool(plain.NUMBERED_SENTENCE.match(file.head.partition("\n")[0]))
    return link_files.NaaclLinks(links.file).beside(rows, file.name, by_id=is_wrapped)


def _parallel(
    stack: ExitStack, source: PathLike, target: PathLike, options: ReadOptions, format: str | None
) -> tuple[Iterator[RecordOrError], InputFile]:
    if format is not None and format not in list(SIDE_READERS):
        raise unknown_name("format of parallel files", format, SIDE_READERS)

    def opened() -> tuple[list[InputFile], list[str]]:
        files = [stack.enter_context(open_input(path, options)) for path in (source, target)]
        return files, [format or detect_side(file) for file in files]

    files, kinds = opened()
    names, unit = [file.name for file in files], "sentences" if "conllu" in kinds else "lines"
    # A missing line shifts all that follow it, so count first where a file can be read twice.
    if unit == "lines" and "-" not in (source, target) and all(map(os.path.isfile, names)):
        for _ in in_step([file.lines() for file in files], names, "lines (blank ones count)"):
            pass
        files, kinds = opened()
    sides = [SIDE_READERS[kind](file) for file, kind in zip(files, kinds, strict=True)]
    return (join_sides(*two) for two in in_step(sides, names, unit)), files[0]
