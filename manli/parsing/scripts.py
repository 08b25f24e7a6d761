"""What sets scripts apart: which are written without spaces, and how they end a sentence."""

import re

UNSPACED_LETTERS = (
    "\u0e00-\u0eff"  # Thai and Lao
    "\u0f00-\u0fff"  # Tibetan
    "\u1000-\u109f"  # Myanmar
    "\u1780-\u17ff"  # Khmer
    "\u3005-\u3007\u3040-\u30fa\u30fc-\u30ff\u31f0-\u31ff\uff66-\uff9f"  # Kana
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Han
)
UNSPACED = re.compile(f"[{UNSPACED_LETTERS}]+")
UNSPACED_MARKS = "、。〈-】〔-〟・！（），：；？"
"""Punctuation that has no space on either side."""
SENTENCE_ENDS = frozenset(".!?。！？؟۔।॥։።။។")
