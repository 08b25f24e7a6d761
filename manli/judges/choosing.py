"""A judge from its name."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from manli._util.arguments import wrong_argument
from manli.errors import ResourceError, unknown_name
from manli.judges.protocol import Judge

if TYPE_CHECKING:
    from manli.aligner import Aligner

NAMES = ("rules", "small", "base", "large")
JudgeChoice = Judge | str | None

_ENTRY_POINTS = "manli.judges"


def judge_for(choice: JudgeChoice, aligner: "Aligner") -> Judge:
    """None is `base`, unless the aligner has no network: whoever picks that wants none fetched."""
    if choice is None:
        choice = default_network(aligner) if aligner.model.is_neural else "rules"
    if callable(choice) and not isinstance(choice, type):
        return choice
    if not isinstance(choice, str):
        raise wrong_argument("judge", "a name, or a function of pairs of strings", choice)
    if choice == "rules":
        from manli.judges.rules import RulesJudge

        return RulesJudge(aligner.parser)
    if choice == "small":
        from manli.judges.small import SmallJudge

        return SmallJudge(aligner.parser, folder_of(aligner))
    return _loaded_once(choice, folder_of(aligner)) if choice in NAMES else _registered(choice)


def default_network(aligner: "Aligner") -> str:
    """`base`, unless the user's folder for working offline has no copy of it."""
    from manli.judges.base import BASE

    folder, name = folder_of(aligner), BASE.published.name.partition("/")[2]
    return "small" if folder and not (Path(folder).expanduser() / name).is_dir() else "base"


def folder_of(aligner: "Aligner") -> str | None:
    """The copies of published networks that the user named as `encoder`."""
    return aligner._options["encoder"]


def prepared(judge: Judge) -> Judge:
    """Raises a ResourceError now, and not at the first claim, if its files cannot be had."""
    getattr(judge, "prepare", lambda: None)()
    return judge


def fetch_judge(*, large: bool = False) -> Path:
    """The folder of the published network that `base`, or else `large`, starts from."""
    from manli.judges.base import BASE, LARGE
    from manli.neural.encoder.fetching import fetch_encoder

    return fetch_encoder((LARGE if large else BASE).published)


@cache
def _loaded_once(name: str, folder: str | None) -> Judge:
    from manli.judges.base import BaseJudge, LargeJudge

    return LargeJudge(folder) if name == LargeJudge.name else BaseJudge(folder)


def _registered(name: str) -> Any:
    from importlib.metadata import entry_points

    known = entry_points(group=_ENTRY_POINTS)
    if name not in known.names:
        raise unknown_name("judge", name, [*NAMES, *sorted(known.names)])
    try:
        found = known[name].load()
    except Exception as error:  # Another package's import may fail in any way.
        raise ResourceError(f"cannot load the judge {name}: {error}") from error
    return found() if isinstance(found, type) else found
