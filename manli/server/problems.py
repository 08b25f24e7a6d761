"""Answers in JSON, and each way in which a request can fail as one of them."""

import logging
import traceback
from collections.abc import Mapping
from typing import get_type_hints

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from manli.errors import (
    ConflictError,
    InputError,
    LimitError,
    ManliError,
    ModelError,
    ResourceError,
    UsageError,
)
from manli.formats.writers import json_line

logger = logging.getLogger("manli")

_STATUSES = (
    (LimitError, 413),
    ((InputError, UsageError, ConflictError), 422),
    ((ResourceError, ModelError), 503),
)
_LONGEST_NAME = 60


def json_answer(
    value: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    """Byte for byte what the commands write."""
    return Response(json_line(value) + "\n", status, headers, "application/json")


def problem(
    status: int, message: str, field: str | None = None, headers: Mapping[str, str] | None = None
) -> Response:
    if field is None:
        return json_answer({"error": message}, status, headers)
    named = message if message.startswith(field) else f"{field}: {message}"
    return json_answer({"error": named, "field": field}, status, headers)


def status_of(error: ManliError) -> int:
    return next((status for kinds, status in _STATUSES if isinstance(error, kinds)), 500)


def answer_to(request: Request, error: Exception) -> Response:
    """For the errors that FastAPI and manli raise on purpose."""
    if isinstance(error, RequestValidationError):
        return _bad_body(request, error)
    if isinstance(error, HTTPException):
        return problem(error.status_code, error.detail.lower(), headers=error.headers)
    assert isinstance(error, ManliError)
    return problem(status_of(error), str(error), getattr(error, "field", None))


def answer_to_fault(error: Exception) -> Response:
    """The log gets the kind and the place. The error's message may quote the user's text."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    logger.error(
        "a request failed: %s in %s:%s", type(error).__name__, frame.filename, frame.lineno
    )
    return problem(500, f"manli failed on this request with {type(error).__name__}")


def _bad_body(request: Request, error: RequestValidationError) -> Response:
    # A misspelt key is also a missing one, and the misspelling tells more.
    first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    if first["type"] == "json_invalid":
        cause = f"{first['ctx']['error']}, character {first['loc'][-1]}"
        return problem(400, f"the body is not valid JSON: {cause}")
    if first["loc"][0] != "body":
        return problem(422, first["msg"], str(first["loc"][-1]))
    fields = get_type_hints(request.scope["endpoint"])["body"].model_fields
    if len(first["loc"]) == 1:
        needed = " and ".join(name for name, field in fields.items() if field.is_required())
        return problem(422, f"the body must be a JSON object{needed and ' with '}{needed}")
    name = str(first["loc"][1])[:_LONGEST_NAME]
    if name not in fields:
        message = f"is no field of this route; choose from {', '.join(fields)}"
    elif first["type"] == "missing" and len(first["loc"]) == 2:
        message = "is missing"
    elif first["type"] == "string_unicode":
        message = "holds half of a surrogate pair, which is no character"
    elif takes := fields[name].description:
        message = f"must be {takes}"
    else:
        message = f"is wrong: {first['msg'].lower()}"
    return problem(422, f"{name} {message}", name)
