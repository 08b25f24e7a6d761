"""Plugins of each kind by name: ours, and those of entry points."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from manli._util.arguments import wrong_argument
from manli.core.program import Solver
from manli.core.resources import Resources
from manli.errors import ModelError, ResourceError, unknown_name
from manli.solvers.interrupting import Interruptible

_OBJECT_PREFIX = "python:"
"""Marks, in a model, a plugin that was passed as an object and must be passed again."""

_BUILT_IN = {
    "feature": {
        "classic": "manli.features.classic:classic_features",
        "corrections": "manli.features.corrections:Corrections",
        "paper": "manli.features.paper:paper_features",
        "links": "manli.features.links:link_features",
        "joint": "manli.features.joint:joint_features",
        "forms": "manli.features.forms:form_features",
    },
    "language": {
        "english": "manli.features.in_english:English",
        "any": "manli.features.in_any_language:AnyLanguage",
    },
    "proposer": {},
    "scorer": {
        "network": "manli.neural.scorer:LinkScorer",
        "translation": "manli.neural.translation.inference:TranslationScorer",
    },
    "relation labeller": {"network": "manli.neural.relations:RelationClassifier"},
    "constraint": {
        "modifier": "manli.constraints:modifier",
        "lineage": "manli.constraints:lineage",
    },
    "solver": {
        "ortools": "manli.solvers.ortools_solver:OrToolsSolver",
        "pulp": "manli.solvers.pulp_solver:PulpSolver",
    },
}


def name_of(plugin: Any) -> str:
    """The name under which a model records a plugin."""
    if isinstance(plugin, str):
        return plugin
    return _OBJECT_PREFIX + getattr(plugin, "__name__", type(plugin).__name__)


def names_of(plugins: Iterable[Any]) -> tuple[str, ...]:
    """Objects of one name, such as lambdas, are told apart by their order."""
    names: list[str] = []
    for plugin in plugins:
        name = name_of(plugin)
        while name in names and not isinstance(plugin, str):
            name += "'"
        names.append(name)
    return tuple(names)


def as_list(plugins: Any, argument: str = "plugins") -> list[Any]:
    """Accept "none", names joined by commas, one object, or several names and objects."""
    if isinstance(plugins, str):
        names = [name.strip() for name in plugins.split(",") if name.strip()]
        return [] if names == ["none"] else names
    given = list(plugins) if isinstance(plugins, Iterable) else [plugins]
    for plugin in given:
        if not (isinstance(plugin, str) or callable(plugin)):
            raise wrong_argument(argument, "names or functions", plugin)
    return given


def is_built_in_feature(feature: Any) -> bool:
    return getattr(feature, "__module__", "").startswith("manli.features.")


def build(kind: str, plugin: Any, resources: Resources) -> Any:
    """Turn a name, a class or a ready object into the object."""
    if isinstance(plugin, str):
        plugin = _find(kind, plugin)
    if not isinstance(plugin, type):
        return plugin
    return resources.once(plugin.from_resources) if hasattr(plugin, "from_resources") else plugin()


def build_solver(solver: str | Solver) -> Solver:
    """What follows a colon in a name, as in ``pulp:GLPK_CMD``, goes to the solver's class."""
    if not isinstance(solver, str):
        if not hasattr(solver, "solve"):
            raise wrong_argument("solver", "a name, or an object with a method `solve`", solver)
        return solver
    name, _, option = solver.partition(":")
    found = _find("solver", name)
    try:
        built = found(option) if option else build("solver", found, Resources())
    except TypeError:
        raise unknown_name("solver", solver, ["ortools", "pulp", "pulp:NAME"]) from None
    return built if name in _BUILT_IN["solver"] else Interruptible(built)


def _find(kind: str, name: str) -> Any:
    if place := _BUILT_IN[kind].get(name):
        module, _, attribute = place.partition(":")
        return getattr(import_module(module), attribute)
    if name.startswith(_OBJECT_PREFIX):
        raise ModelError(
            f"the model was trained with the {kind} {name.removeprefix(_OBJECT_PREFIX)}; "
            f"pass it again from Python, as {kind}s=[...]"
        )

    from importlib.metadata import entry_points

    registered = entry_points(group=f"manli.{kind}s")
    if name not in registered.names:
        raise unknown_name(kind, name, [*_BUILT_IN[kind], *sorted(registered.names)])
    try:
        return registered[name].load()
    except (ImportError, AttributeError) as error:
        raise ResourceError(f"cannot load the {kind} {name!r}: {error}") from error
