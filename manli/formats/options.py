"""What a user can say about a file where its content does not."""

from dataclasses import dataclass, field
from typing import Literal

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
