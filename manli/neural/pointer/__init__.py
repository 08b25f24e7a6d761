"""Long paraphrases as candidate edits: the plugin called "pointer", a proposer and a feature.

A model's pointer is either the chunk pointer of Ouyang and McKeown (2019) or a marker.
"""

from manli.neural.pointer.plugin import PointerFeatures, PointerProposer

__all__ = ["PointerFeatures", "PointerProposer"]
