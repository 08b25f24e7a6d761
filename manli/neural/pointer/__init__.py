"""The pointer aligner of Ouyang and McKeown (2019), as a proposer and a feature."""

from manli.neural.pointer.plugin import PointerFeatures, PointerProposer

__all__ = ["PointerFeatures", "PointerProposer"]
