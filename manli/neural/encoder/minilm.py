"""The base encoder's files: its subword tokenizer and its pretrained arrays."""

import json
import logging
import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from manli.errors import ResourceError
from manli.parsing.words import encodable, unescape

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
FILES = ("tokenizer.json", "model.safetensors")
MOST_SUBWORDS = 12
"""For one word. A URL is told by its first pieces, and must not fill a window."""

_WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"
_LONGEST_WORD = 100
_log = logging.getLogger("manli")


def fetch_encoder(name: str = ENCODER, *, again: bool = False) -> Path:
    """The folder with the encoder's files, which are downloaded unless they are in the cache."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = [try_to_load_from_cache(name, file) for file in FILES]
    if not again and all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    _log.warning("fetching the encoder %s from the Hugging Face hub, once", name)
    try:
        paths = [hf_hub_download(name, file, force_download=again) for file in FILES]
    except Exception as error:  # Each version of the hub's client has its own HTTP errors.
        raise ResourceError(
            f"cannot fetch the encoder {name} ({type(error).__name__}); run manli-fetch "
            "while online, name a copy with --encoder FOLDER, or use --model classic"
        ) from error
    return Path(paths[0]).parent


class Encoder:
    """A BERT tokenizer and weights, from a folder. Threads may share one."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self.folder = folder
        try:
            self.arrays = _map_arrays(folder / FILES[1])
            self.embeddings = self.arrays[_WORD_EMBEDDINGS]
            self._tokenizer = Tokenizer.from_file(str(folder / FILES[0]))
        except Exception as error:  # The tokenizers library raises plain Exception.
            raise ResourceError(
                f"{folder}: not a usable encoder, which has {' and '.join(FILES)} ({error})"
            ) from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # A user's "[SEP]" is text.
        self._tokenizer.encode_special_tokens = True
        self.start, self.separator, self._unknown = (
            self._tokenizer.token_to_id(mark) or 0 for mark in ("[CLS]", "[SEP]", "[UNK]")
        )
        self._pieces = lru_cache(maxsize=8192)(self._split)

    @property
    def fingerprint(self) -> int:
        """Tells encoders apart without reading a whole one."""
        return zlib.crc32(self.embeddings[::500].tobytes())

    def subwords(self, tokens: Sequence[str]) -> list[tuple[int, ...]]:
        """Each word's subword ids: at least one, even if the tokenizer drops the word."""
        return [self._pieces(token[:_LONGEST_WORD]) for token in tokens]

    def _split(self, token: str) -> tuple[int, ...]:
        ids = self._tokenizer.encode(encodable(unescape(token)), add_special_tokens=False).ids
        return tuple(ids[:MOST_SUBWORDS]) or (self._unknown,)


def load_encoder(name: str = ENCODER, folder: str | None = None) -> Encoder:
    """The encoder in the user's folder, or else the hub's, fetched anew if its copy is damaged."""
    if folder is not None:
        return Encoder(Path(folder).expanduser())
    cached = fetch_encoder(name)
    try:
        return Encoder(cached)
    except ResourceError:
        return Encoder(fetch_encoder(name, again=True))


def _map_arrays(path: Path) -> dict[str, np.ndarray]:
    """Map a safetensors file, so that workers share it and read only the rows they use."""
    data = np.asarray(np.memmap(path, mode="r"))
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    arrays = {}
    for name, entry in json.loads(data[8:start].tobytes()).items():
        if entry.get("dtype") == "F32":
            first, last = entry["data_offsets"]
            values = data[start + first : start + last].view("<f4")
            arrays[name.removeprefix("bert.")] = values.reshape(entry["shape"])
    return arrays
