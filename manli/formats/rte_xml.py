"""The XML of the PASCAL RTE challenges: ``<pair><t>...</t><h>...</h></pair>``."""

import re
from collections.abc import Iterator
from html.entities import html5
from xml.parsers import expat

from manli.errors import InputError, LimitError
from manli.formats.columns import find_columns, names_texts
from manli.formats.encodings import UNDECODED
from manli.formats.fields import record_of
from manli.formats.inputs import InputFile
from manli.formats.records import Record
from manli.formats.rows import RecordOrError, attempt, row_error

_LAYOUT = re.compile(r"\A[ \t]*\n\s*|(?<![ \t\n])[ \t]*\n\s*\Z")


def read_xml(file: InputFile) -> Iterator[RecordOrError]:
    pairs = _Pairs(file)
    for number, chunk in enumerate(file.chunks()):
        try:
            pairs.feed(chunk if number else pairs.skip_space(chunk))
        finally:
            # The pairs before a fault come out before its error does.
            yield from pairs.take()
    pairs.feed("", final=True)
    yield from pairs.take()
    if pairs.others > 1 and not pairs.count:
        raise InputError(f"{file.name}: no <pair> elements, as the RTE challenges' XML has")


class _Pairs:
    """Gathers pairs as expat meets them. Expat opens no file and no address by itself."""

    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.count = self.others = 0
        self._done: list[RecordOrError] = []
        self._fields: list[tuple[str, list[str]]] = []
        self._depth = self._skipped_lines = self._size = self._since_event = 0
        self._pair_depth: int | None = None
        self._place = ""
        self._fault: InputError | None = None
        self._parser = parser = expat.ParserCreate("utf-8")
        parser.UseForeignDTD(True)
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.SkippedEntityHandler = self._entity
        parser.EntityDeclHandler = self._declaration

    def skip_space(self, start: str) -> str:
        rest = start.lstrip()
        self._skipped_lines = start.count("\n", 0, len(start) - len(rest))
        return rest

    def feed(self, chunk: str, final: bool = False) -> None:
        if self._since_event > self.file.options.limits.max_record_bytes:
            raise LimitError(f"{self._here()}: {self.file.size_error()}")
        data = chunk.encode(errors="surrogateescape")
        self._since_event += len(data)
        try:
            self._parser.Parse(data, final)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            if final:
                cause = "it ends too soon"
            elif "invalid token" in cause:
                cause = "an invalid character; write & as &amp; and < as &lt;"
                cause += ", or give --encoding" if UNDECODED.search(chunk) else ""
            place = self.file.place(error.lineno + self._skipped_lines)
            raise InputError(f"{place}: not well-formed XML: {cause}") from None

    def take(self) -> list[RecordOrError]:
        done, self._done = self._done, []
        return done

    def _here(self) -> str:
        return self.file.place(self._parser.CurrentLineNumber + self._skipped_lines)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        self._since_event = 0
        if self._depth > (limit := self.file.options.limits.max_nesting):
            raise LimitError(f"{self._here()}: nested past {limit} levels; raise --max-nesting")
        name = name.rpartition(":")[2]
        if name.lower() == "pair":
            if self._pair_depth is not None:
                raise InputError(f"{self._here()}: a <pair> starts inside another")
            self._pair_depth, self._place = self._depth, self._here()
            self._fields = [(key, [value]) for key, value in attributes.items()]
            self._size, self._fault = 0, None
        elif self._pair_depth is None:
            self.others += 1
        elif self._depth == self._pair_depth + 1 and self._fits(name):
            self._fields.append((name, []))
        elif name.lower() == "br":
            self._text("\n")

    def _text(self, text: str) -> None:
        self._since_event = 0
        if self._pair_depth is not None and self._depth > self._pair_depth and self._fits(text):
            self._fields[-1][1].append(text)

    def _fits(self, text: str) -> bool:
        self._size += len(text.encode())
        if self._size > self.file.options.limits.max_record_bytes:
            self._fault = self.file.size_error()
        return self._fault is None

    def _end(self, name: str) -> None:
        if self._depth == self._pair_depth:
            self._pair_depth = None
            self.count += 1
            fault = row_error(self._fault, self._place) if self._fault else None
            self._done.append(fault or attempt(self._place, self._record))
        self._depth -= 1

    def _record(self) -> Record:
        # RTE 1 calls its label "value".
        has_label = any(name.lower() in ("entailment", "label") for name, _ in self._fields)
        rename = not has_label and self.file.options.label_column is None
        names = ["label" if rename and n.lower() == "value" else n for n, _ in self._fields]
        if self.file.options.source_column is None and not names_texts(names, self.file.options):
            raise InputError("a <pair> needs a <t> and an <h>")
        values = [_LAYOUT.sub("", "".join(pieces)) for _, pieces in self._fields]
        return record_of(values, find_columns(names, self.file.options), self.file.options)

    def _entity(self, name: str, is_parameter: bool) -> None:
        if f"{name};" in html5:
            self._text(html5[f"{name};"])
        else:
            self._fault = InputError(f"unknown entity &{name}; (a DTD is never loaded)")

    def _declaration(self, name: str, *details: object) -> None:
        raise InputError(f"{self._here()}: the XML declares the entity {name!r}; none is expanded")
