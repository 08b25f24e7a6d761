"""The errors that manli raises on purpose. Each message is one line."""

from collections.abc import Iterable


class ManliError(Exception):
    """The base of every error that a user can cause or cure."""


class InputError(ManliError, ValueError):
    """A file, a row or a text cannot be used."""


class LimitError(InputError):
    """An input is past one of the adjustable limits."""


class UsageError(ManliError, ValueError):
    """An option or an argument is wrong."""


class ModelError(ManliError):
    """A model is missing, damaged or too new."""


class ResourceError(ManliError):
    """The parser, the encoder, an optional package or a worker is not available."""


class SolverError(ManliError):
    """A solver failed, or found no valid alignment in the time allowed."""


class ConflictError(ManliError, ValueError):
    """No alignment meets all the demands and constraints."""


def unknown_name(kind: str, name: object, valid: Iterable[str]) -> UsageError:
    return UsageError(f"unknown {kind} {name!r}; choose from {', '.join(valid)}")
