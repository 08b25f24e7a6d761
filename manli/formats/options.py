"""What a user can say about a file where its content does not."""

from dataclasses import dataclass, field
from typing import Literal

from manli._util import arguments
from manli.limits import Limits


@dataclass(frozen=True)
class ReadOptions:
    """Each column is a name, in any letter case, or a position counted from 1."""

    tokenized: bool = False
    one_based: bool = False
    encoding: str | None = None
    quoting: Literal["auto", "csv", "none"] = "auto"
    source_column: str | None = None
    target_column: str | None = None
    id_column: str | None = None
    label_column: str | None = None
    links_column: str | None = None
    limits: Limits = field(default_factory=Limits)
    header: bool | None = None
    """Whether a table's first row names its columns. None decides by how it looks."""
    sheet: str | None = None
    """The name of a workbook's sheet. None takes the first that holds a table of pairs."""
    for_checking: bool = False
    """Whether a row may hold a question, and passages or a JSON value as its source."""
    question_column: str | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name in ("tokenized", "one_based", "header", "for_checking"):
                arguments.flag(name, value)
            elif name.endswith("_column") and not isinstance(value, str | int | None):
                raise arguments.wrong_argument(name, "a name, or a position from 1", value)
            elif name in ("encoding", "sheet") and value is not None:
                arguments.instance(name, value, str, "a name")
        arguments.one_of("quoting", self.quoting, ("auto", "csv", "none"))
        arguments.instance("limits", self.limits, Limits, "a manli.Limits")
