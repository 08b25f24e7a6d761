"""The published network that the judge `base` starts from, and the files that manli adds."""

from pathlib import Path

from manli.neural.encoder.fetching import Published
from manli.neural.encoder.subwords import TOKENIZER_FILE, WEIGHTS_FILE
from manli.neural.judge.network import NetworkFiles

DATA = Path(__file__).parent / "data"

BASE = NetworkFiles(
    Published(
        "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
        "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
        {
            TOKENIZER_FILE: "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
            WEIGHTS_FILE: "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
        },
        fingerprint=0,
        megabytes=378,
        instead="use --judge small or --judge rules",
    ),
    DATA / "base.onnx",
    DATA / "base.safetensors",
)
