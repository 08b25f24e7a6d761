"""The relation labels of SemEval's interpretable STS files."""

import re
from pathlib import Path

_ISTS_RELATIONS = {
    "EQUI": "equivalent",
    "SPE1": "more_general",
    "SPE2": "more_specific",
    "OPPO": "opposite",
    "SIMI": "related",
    "REL": "related",
}
_CHUNK_PAIR = re.compile(r"^([\d ]+)<==>([\d ]+)// *([A-Z]+\d?)", re.MULTILINE)


def chunk_relations(path: Path) -> dict[str, list[tuple[list[int], list[int], str]]]:
    """The labelled chunk pairs of an interpretable STS file, by the id of their sentence pair."""
    found = {}
    for block in path.read_text(encoding="utf-8").split('<sentence id="')[1:]:
        found[block.partition('"')[0]] = [
            (*([int(k) - 1 for k in side.split()] for side in sides), _ISTS_RELATIONS[kind])
            for *sides, kind in _CHUNK_PAIR.findall(block)
            if kind in _ISTS_RELATIONS and all(side.split() != ["0"] for side in sides)
        ]
    return found
