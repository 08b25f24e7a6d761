"""A pretrained encoder's files: its subword tokenizer and its arrays."""

import json
import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from manli.errors import ResourceError
from manli.parsing.words import encodable, unescape

TOKENIZER_FILE = "tokenizer.json"
WEIGHTS_FILE = "model.safetensors"
MOST_SUBWORDS = 12
"""For one word. A URL is told by its first pieces, and must not fill a window."""

_WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"
_ARRAY_TYPES = {"F32": "<f4", "F16": "<f2", "I8": "i1"}
_LONGEST_WORD = 100
_ATTACHED = re.compile(r"[-.,;:!?%)\]]|['’](s|re|ve|ll|d|m)?")


class Encoder:
    """A BERT or DeBERTa tokenizer and weights, from a folder. Threads may share one."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self.folder = folder
        try:
            self.arrays = map_arrays(folder / WEIGHTS_FILE)
            self.embeddings = self.arrays[_WORD_EMBEDDINGS]
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        except Exception as error:  # The tokenizers library raises plain Exception.
            raise ResourceError(
                f"{folder}: not a usable encoder, which has {TOKENIZER_FILE} and "
                f"{WEIGHTS_FILE} ({error})"
            ) from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # A user's "[SEP]" is text.
        self._tokenizer.encode_special_tokens = True
        self.start, self.separator, self._unknown = (
            self._tokenizer.token_to_id(mark) or 0 for mark in ("[CLS]", "[SEP]", "[UNK]")
        )
        self._marks_spaces = self._tokenizer.token_to_id("▁") is not None
        self._pieces = lru_cache(maxsize=8192)(self._split)

    @property
    def fingerprint(self) -> int:
        """Tells encoders apart without reading a whole one."""
        return zlib.crc32(self.embeddings[::500].tobytes())

    def subwords(self, tokens: Sequence[str]) -> list[tuple[int, ...]]:
        """Each word's subword ids: at least one, even if the tokenizer drops the word."""
        return [self._pieces(token[:_LONGEST_WORD]) for token in tokens]

    def _split(self, token: str) -> tuple[int, ...]:
        word = encodable(unescape(token))
        if not self._marks_spaces:
            ids = self._encode(word)
        elif _ATTACHED.fullmatch(word):
            # Read as running text has it, with no space before it.
            ids = self._encode(f"the{word}")[1:]
        else:
            ids = self._encode("not" if word.lower() in ("n't", "n’t") else word)
        return tuple(ids[:MOST_SUBWORDS]) or (self._unknown,)

    def _encode(self, word: str) -> list[int]:
        return self._tokenizer.encode(word, add_special_tokens=False).ids


def map_arrays(path: Path, kinds: Sequence[str] = ("F32",)) -> dict[str, np.ndarray]:
    """Map a safetensors file, so that workers share it and read only the rows they use."""
    data = np.asarray(np.memmap(path, mode="r"))
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    arrays = {}
    for name, entry in json.loads(data[8:start].tobytes()).items():
        if entry.get("dtype") in kinds:
            first, last = entry["data_offsets"]
            values = data[start + first : start + last].view(_ARRAY_TYPES[entry["dtype"]])
            arrays[re.sub("^(de)?berta?\\.", "", name)] = values.reshape(entry["shape"])
    return arrays
