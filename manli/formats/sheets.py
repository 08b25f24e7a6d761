"""Reading Excel workbooks and Parquet files, through openpyxl and pyarrow."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import chain, islice
from typing import Any

from manli.errors import InputError, ManliError, ResourceError, unknown_name
from manli.formats.json_records import object_record
from manli.formats.opening import ZIP_ADVICE, InputFile
from manli.formats.packing import check_parquet, check_zip
from manli.formats.rows import RecordOrError, attempt, row_error, string_of
from manli.formats.tables.cells import TableRow
from manli.formats.tables.headers import named_header
from manli.formats.tables.layout import find_layout
from manli.formats.tables.reader import table_records
from manli.formats.typed_values import cell_text, plain_value

BINARY_FORMATS = ("xlsx", "parquet")
_SAMPLE_ROWS = 200


def require_library(format: str) -> None:
    if format == "parquet" and not find_spec("pyarrow"):
        raise ResourceError("Parquet needs pyarrow; run pip install 'manli[parquet]'")


def read_xlsx(file: InputFile) -> Iterator[RecordOrError]:
    from openpyxl import load_workbook

    with _refusing(f"{file.name} cannot be read as a workbook. It may be {ZIP_ADVICE}"):
        content = file.whole()
        check_zip(content, file.name, file.options.limits, streamed=True)
        with warnings.catch_warnings(action="ignore"):
            results, formulas = (
                load_workbook(content, read_only=True, data_only=only) for only in (True, False)
            )
        tables = {
            sheet.title: _sheet_rows(file, sheet, formulas[sheet.title])
            for sheet in results.worksheets
            if sheet.sheet_state == "visible" or file.options.sheet
        }
        samples = {name: list(islice(rows, _SAMPLE_ROWS)) for name, rows in tables.items()}
        name = _choose_sheet(file, samples)
        width = max((len(row.cells) for row in samples[name]), default=0)
        sample = [row._replace(cells=(row.cells + [""] * width)[:width]) for row in samples[name]]
        if any(row.filled for row in sample) and all(len(row.filled) < 2 for row in sample):
            raise InputError(f"{file.name}: the sheet {name!r} has no two columns of texts")
        if layout := find_layout(file, sample):
            yield from table_records(file, chain(sample, tables[name]), layout)


def _sheet_rows(file: InputFile, results: Any, formulas: Any) -> Iterator[TableRow]:
    from openpyxl.utils.escape import unescape

    # Some programs state a wrong size.
    results.reset_dimensions()
    formulas.reset_dimensions()
    for number, (row, typed) in enumerate(zip(results.rows, formulas.values, strict=True), 1):
        cells = [unescape(_shown(file, *cell)) for cell in zip(row, typed, strict=True)]
        yield TableRow(number, cells, file.size_error() if file.too_large("".join(cells)) else None)


def _shown(file: InputFile, cell: Any, typed: Any) -> str:
    """`typed` is the cell's formula, if it has one."""
    if cell.value is not None:
        return cell_text(cell.value, cell.number_format or "General")
    if typed is None or cell.data_type == "str":  # The latter is a result that is empty.
        return ""
    # pandas saves a text that starts with = as a formula without a result.
    file.warn("a formula that has no result is read as text; a spreadsheet saves it with one")
    return typed if isinstance(typed, str) else getattr(typed, "text", None) or ""


def _choose_sheet(file: InputFile, samples: dict[str, list[TableRow]]) -> str:
    if (name := file.options.sheet) is not None:
        if name not in samples:
            raise unknown_name("sheet", name, samples)
        return name
    tables = [name for name, rows in samples.items() if any(len(r.filled) > 1 for r in rows)]
    named = [name for name in tables if named_header(samples[name], file.options) is not None]
    name = (named or tables or list(samples))[0]
    if len(named or tables) > 1:
        file.warn(f"reading only the sheet {name!r}; choose another with --sheet")
    return name


def read_parquet(file: InputFile) -> Iterator[RecordOrError]:
    require_library("parquet")
    from pyarrow.parquet import ParquetFile

    with _refusing(f"{file.name} is not a whole Parquet file"):
        content = file.whole()
        check_parquet(content, file.name, file.options.limits)
        batches = ParquetFile(content).iter_batches(batch_size=_SAMPLE_ROWS)
        rows = (plain_value(row) for batch in batches for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            if row.get("source_tokens", ()) is None and row.get("links", ()) is None:
                # Our own files have these columns even where the input had no links.
                del row["links"]
            found = attempt(file.place(number), object_record, row, file)
            if not isinstance(found, InputError) and file.too_large(
                string_of(found.source) + string_of(found.target)
            ):
                found = row_error(file.size_error(), found.place, found.id)
            yield found


@contextmanager
def _refusing(message: str) -> Iterator[None]:
    """Neither library has one kind of error for a damaged file."""
    try:
        yield
    except (ManliError, MemoryError):
        raise
    except Exception as error:
        raise InputError(message) from error
