"""Packed files: unpacking them, and refusing quickly one that would grow out of all proportion."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from typing import IO, Any

from manli._util.files import PathLike
from manli.errors import InputError, LimitError
from manli.limits import Limits

BLOCK_BYTES = 1 << 16
_USUAL_GROWTH = 25
"""Real corpora unpack to less than so many times their size."""
_MAGIC = {
    "gz": re.compile(rb"\x1f\x8b"),
    # Plain text may start with "BZh", so the mark of the first block or of the end must follow.
    "bz2": re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)"),
    "xz": re.compile(rb"\xfd7zXZ\0"),
    "zst": re.compile(rb"\x28\xb5\x2f\xfd"),
}


def compression_in(start: bytes) -> str | None:
    """By the content, since browsers unpack a .gz and keep its name."""
    return next((name for name, magic in _MAGIC.items() if magic.match(start)), None)


def check_unpacked(name: str, size: int, limits: Limits) -> None:
    """Refuse a file that is held whole, once it has unpacked to `size` bytes."""
    _check_growth(name, 0, size, limits, False)


def _check_growth(name: str, packed: int, unpacked: int, limits: Limits, streamed: bool) -> None:
    """What is `streamed`, a little at a time, may be of any length, unless the limit is lowered."""
    limit = limits.max_unpacked_bytes
    may_pass = streamed and limit >= Limits.max_unpacked_bytes
    if unpacked > limit and not (may_pass and unpacked <= _USUAL_GROWTH * packed):
        raise LimitError(
            f"{name} unpacks to more than the limit of {limit:,} bytes; "
            "split it or raise --max-unpacked-bytes"
        )


def unpacked_blocks(
    start: bytes, rest: IO[bytes], name: str, limits: Limits, *, streamed: bool
) -> Iterator[bytes]:
    """The content of a compressed file, of which `start` is already read."""
    # A trial first, so that the refusal does not wait for the work on all that comes before it.
    start += rest.read(Limits.max_unpacked_bytes // _USUAL_GROWTH)
    for remainder in (io.BytesIO(), rest):
        is_trial, size = remainder is not rest, 0
        source = _Joined(start, remainder)
        try:
            for block in _decompressed(source, compression_in(start)):
                size += len(block)
                _check_growth(name, max(source.position, len(start)), size, limits, streamed)
                if not is_trial:
                    yield block
        except Exception as error:  # Each library of compression has errors of its own.
            if isinstance(error, LimitError | MemoryError) or getattr(error, "errno", None):
                raise
            if not is_trial:
                raise InputError(f"{name}: the compressed file is damaged or cut short") from error


def _decompressed(source: io.RawIOBase, compression: str | None) -> Iterator[bytes]:
    from xopen import xopen

    with xopen(io.BufferedReader(source), "rb", format=compression, threads=0) as plain:
        yield from iter(lambda: plain.read(BLOCK_BYTES), b"")


class _Joined(io.RawIOBase):
    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self._start, self._rest = io.BytesIO(start), rest
        self.position = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._start.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)


def check_zip(
    file: PathLike | IO[bytes], name: str, limits: Limits, *, streamed: bool = False
) -> None:
    """Refuse an Office file before a library unpacks it. Raises BadZipFile if it is none."""
    import zipfile
    import zlib

    with zipfile.ZipFile(file) as archive:
        # Pictures are stored as they are, and do not grow.
        parts = [part for part in archive.infolist() if part.file_size > 1.1 * part.compress_size]
        packed = sum(part.compress_size for part in parts)
        _check_growth(name, packed, sum(part.file_size for part in parts), limits, streamed)
        for part in archive.infolist():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile(f"{part.filename} is not packed as Office packs")
            # A library would unpack all of a part before it saw that the stated size is wrong.
            unbounded, size = copy(part), 0
            unbounded.file_size = 1 << 62
            damage = zipfile.BadZipFile, zlib.error, EOFError, RuntimeError
            with suppress(*damage), archive.open(unbounded) as stream:
                while block := stream.read(BLOCK_BYTES):
                    if (size := size + len(block)) > part.file_size:
                        check_unpacked(name, size, limits)


def check_parquet(file: IO[bytes], name: str, limits: Limits) -> None:
    """Parquet states its sizes with each repeated value counted once, so those are counted here."""
    from pyarrow.parquet import ParquetFile

    packed, about = file.seek(0, io.SEEK_END), ParquetFile(file).metadata
    groups = map(about.row_group, range(about.num_row_groups))
    chunks = [group.column(k) for group in groups for k in range(group.num_columns)]
    size = sum(max(chunk.total_uncompressed_size, chunk.num_values) for chunk in chunks)
    _check_growth(name, packed, size, limits, True)
    coded = [
        chunk.path_in_schema
        for chunk in chunks
        if chunk.has_dictionary_page and chunk.physical_type == "BYTE_ARRAY"
    ]
    if paths := list(dict.fromkeys(coded)):
        for batch in ParquetFile(file, read_dictionary=paths).iter_batches(columns=paths):
            size += sum(map(_repeated_bytes, batch.columns))
            _check_growth(name, packed, size, limits, True)


def _repeated_bytes(column: Any) -> int:
    import pyarrow as pa
    from pyarrow import compute

    if pa.types.is_dictionary(column.type):
        sizes = compute.binary_length(column.dictionary)
        return compute.sum(sizes.take(column.indices)).as_py() or 0
    if pa.types.is_struct(column.type):
        return sum(map(_repeated_bytes, column.flatten()))
    return _repeated_bytes(column.values) if pa.types.is_nested(column.type) else 0
