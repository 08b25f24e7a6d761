"""What the three jobs take. A description ends the message "FIELD must be ..."."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

_SIDE = "a string, or a list of tokens"
_MOST_DEMANDS = 1000
_DEMANDS = (
    f"a list of up to {_MOST_DEMANDS:,} links such as [0, 2] or span pairs such as [[0, 2], [1, 4]]"
)

_Range = Annotated[list[int], Field(min_length=2, max_length=2)]
_Demand = Annotated[list[int | _Range | list[_Range]], Field(min_length=2, max_length=2)]


class Body(BaseModel):
    """Nothing is converted, and an unknown key is an error: no request can choose a model."""

    model_config = ConfigDict(strict=True, extra="forbid")


class _Row(Body):
    id: str | int = Field(default="1", description="a string or a whole number")


class AlignBody(_Row):
    source: str | list[str] = Field(description=_SIDE, examples=["Ann passed away."])
    target: str | list[str] = Field(description=_SIDE, examples=["Ann died."])
    require: list[_Demand] | None = Field(
        default=None, description=_DEMANDS, max_length=_MOST_DEMANDS
    )
    forbid: list[_Demand] | None = Field(
        default=None, description=_DEMANDS, max_length=_MOST_DEMANDS
    )


class CheckBody(_Row):
    premise: str | dict[str, Any] | list[str | dict[str, Any]] = Field(
        description="a string, a JSON object, or a list of passages",
        examples=["Acme bought 40 trucks."],
    )
    hypothesis: str = Field(description="a string", examples=["Acme bought 400 trucks."])
    question: str | None = Field(default=None, description="a string")
    threshold: float | None = Field(default=None, ge=0, le=1, description="a number from 0 to 1")


class DiffBody(Body):
    old: str = Field(description="a string", examples=["Pay within 30 days."])
    new: str = Field(description="a string", examples=["Pay within 60 days."])
    input_format: Literal["text", "markdown", "html", "json"] | None = Field(
        default=None, description="text, markdown, html or json"
    )


class Problem(BaseModel):
    error: str
    field: str | None = None
