"""The published multilingual encoder's files: its subwords and its arrays."""

import zlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from manli.errors import ResourceError
from manli.neural.encoder.fetching import Published, fetch_encoder
from manli.neural.encoder.subwords import WEIGHTS_FILE, map_arrays
from manli.neural.translation.subwords import Subwords

# The same vocabulary as in tokenizer.json, which takes five times the memory once loaded.
_SUBWORDS_FILE = "sentencepiece.bpe.model"
MULTILINGUAL = Published(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    {
        _SUBWORDS_FILE: "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
        WEIGHTS_FILE: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    },
    fingerprint=2679799911,
    megabytes=476,
)


class MultilingualEncoder:
    def __init__(self, folder: Path) -> None:
        try:
            self.arrays = map_arrays(folder / WEIGHTS_FILE)
            self.embeddings = self.arrays["embeddings.word_embeddings.weight"]
            self.subwords = Subwords(folder / _SUBWORDS_FILE)
        except (OSError, ValueError, KeyError, RuntimeError) as error:
            raise ResourceError(
                f"{folder}: not a usable copy of {MULTILINGUAL.name}, which has {_SUBWORDS_FILE} "
                f"and {WEIGHTS_FILE} ({error})"
            ) from error
        if zlib.crc32(self.embeddings[::5000].tobytes()) != MULTILINGUAL.fingerprint:
            raise ResourceError(
                f"{folder}: not the encoder {MULTILINGUAL.name} that the model was trained on"
            )


@lru_cache(maxsize=2)
def multilingual_encoder(folder: str | None) -> MultilingualEncoder:
    """The hub's, or the user's: in that folder, or in a sub-folder named as on the hub."""
    if folder is None:
        return MultilingualEncoder(fetch_encoder(MULTILINGUAL))
    top = Path(folder).expanduser()
    own = top / MULTILINGUAL.name.partition("/")[2]
    return MultilingualEncoder(own if own.is_dir() else top)


@dataclass(frozen=True)
class SubwordLengths:
    """Cuts a script without spaces at the encoder's subwords, which are mostly its words."""

    folder: str | None

    def __call__(self, run: str) -> list[int]:
        return multilingual_encoder(self.folder).subwords.lengths(run)
