"""The entry points, which build whichever kind of pointer the model has."""

from manli.core.resources import Resources
from manli.neural.pointer.chunk_plugin import ChunkFeatures, ChunkProposer
from manli.neural.pointer.inference import PART
from manli.neural.pointer.marker import is_marker
from manli.neural.pointer.marker_plugin import MarkerFeatures, MarkerProposer


class PointerProposer:
    @staticmethod
    def from_resources(resources: Resources) -> ChunkProposer | MarkerProposer:
        return (MarkerProposer if _has_marker(resources) else ChunkProposer)(resources)


class PointerFeatures:
    @staticmethod
    def from_resources(resources: Resources) -> ChunkFeatures | MarkerFeatures:
        return (MarkerFeatures if _has_marker(resources) else ChunkFeatures)(resources)


def _has_marker(resources: Resources) -> bool:
    return is_marker(resources.parts.get(PART, {}))
