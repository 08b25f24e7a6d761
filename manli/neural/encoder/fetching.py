"""Where an encoder's files come from: a folder of the user's, or one revision on the hub."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path

from manli._util.cache import has_sha256
from manli.errors import ModelError, ResourceError
from manli.neural.encoder.subwords import TOKENIZER_FILE, WEIGHTS_FILE, Encoder

_log = logging.getLogger("manli")


@dataclass(frozen=True)
class Published:
    """An encoder on the Hugging Face hub."""

    name: str
    revision: str
    sha256: dict[str, str]
    fingerprint: int
    megabytes: int
    instead: str = "use --model classic"
    """What a user who cannot fetch it can do."""


MINILM = Published(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    {
        TOKENIZER_FILE: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        WEIGHTS_FILE: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
    fingerprint=39650405,
    megabytes=91,
)
DEBERTA = Published(
    "cross-encoder/nli-deberta-v3-xsmall",
    "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    {
        TOKENIZER_FILE: "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
        WEIGHTS_FILE: "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
    },
    fingerprint=1561087764,
    megabytes=292,
)
_BY_NAME = {encoder.name: encoder for encoder in (MINILM, DEBERTA)}


def published(name: str) -> Published:
    if name not in _BY_NAME:
        raise ModelError(f"the model needs the encoder {name}; manli has {' and '.join(_BY_NAME)}")
    return _BY_NAME[name]


def load_encoder(wanted: Published = MINILM, folder: str | None = None) -> Encoder:
    """The encoder in the user's folder, or else the hub's.

    The folder holds one encoder's files, or a sub-folder for each encoder, named as on the hub.
    """
    if folder is None:
        return Encoder(fetch_encoder(wanted))
    encoder = Encoder(_own_folder(wanted, folder) or Path(folder).expanduser())
    if encoder.fingerprint == wanted.fingerprint:
        return encoder
    if any(encoder.fingerprint == other.fingerprint for other in _BY_NAME.values()):
        # One run may need both encoders, and the folder is meant for the other.
        return Encoder(fetch_encoder(wanted))
    raise ResourceError(
        f"{encoder.folder}: not the encoder {wanted.name} that the model was trained on"
    )


def encoder_folder(wanted: Published, folder: str | None = None) -> Path:
    """The encoder's sub-folder of the user's folder, if there is one, or else the hub's."""
    return (folder and _own_folder(wanted, folder)) or fetch_encoder(wanted)


def _own_folder(wanted: Published, folder: str) -> Path | None:
    own = Path(folder).expanduser() / wanted.name.partition("/")[2]
    return own if own.is_dir() else None


def fetch_encoder(wanted: Published = MINILM) -> Path:
    """The folder with the encoder's files. One that is missing or damaged is downloaded."""
    usual = _usual_folder(wanted)
    if all(has_sha256(usual / file, digest) for file, digest in wanted.sha256.items()):
        return usual
    return [_fetch_file(wanted, file) for file in wanted.sha256][0].parent


def _usual_folder(wanted: Published) -> Path:
    """Where the hub's client keeps a revision. Importing it to ask takes longer than aligning."""
    home = os.getenv("HF_HOME") or Path(os.getenv("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    hub = Path(os.path.expanduser(os.getenv("HF_HUB_CACHE") or Path(home, "hub")))
    return hub / f"models--{wanted.name.replace('/', '--')}" / "snapshots" / wanted.revision


def _fetch_file(wanted: Published, file: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(wanted.name, file, revision=wanted.revision)
    is_cached = isinstance(cached, str)
    if is_cached and has_sha256(str(cached), wanted.sha256[file]):
        return Path(str(cached))
    if is_cached:
        _log.warning("%s is damaged; fetching it again", cached)
    elif file == next(iter(wanted.sha256)):
        _log.warning(
            "fetching the encoder %s (%d MB) from the Hugging Face hub, once",
            wanted.name,
            wanted.megabytes,
        )
    try:
        path = hf_hub_download(
            wanted.name, file, revision=wanted.revision, force_download=is_cached
        )
    except Exception as error:  # Each version of the hub's client has its own HTTP errors.
        raise ResourceError(
            f"cannot fetch the encoder {wanted.name} ({type(error).__name__}); run manli-fetch "
            f"while online, name a copy with --encoder FOLDER, or {wanted.instead}"
        ) from error
    if not has_sha256(path, wanted.sha256[file]):
        raise ResourceError(f"{path}: the download does not have the expected SHA-256 hash")
    return Path(path)
