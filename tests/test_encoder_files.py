"""Fetching encoders, and opening ONNX Runtime."""

import hashlib
import os
import subprocess
import sys
from dataclasses import replace

import pytest

from manli import Aligner
from manli.errors import ResourceError
from manli.neural import runtime
from manli.neural.encoder import DEBERTA, MINILM, load_encoder
from manli.neural.encoder.fetching import fetch_encoder

CONTENT = b"the published bytes"
SMALL = replace(MINILM, sha256=dict.fromkeys(MINILM.sha256, hashlib.sha256(CONTENT).hexdigest()))


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """Stands in for the hub's client, with `tmp_path` as its cache."""

    class Hub:
        content, asked = CONTENT, []

    def download(name, file, *, revision, force_download):
        Hub.asked.append((file, revision))
        if force_download or not (tmp_path / file).exists():
            (tmp_path / file).write_bytes(Hub.content)
        return str(tmp_path / file)

    def cached(name, file, *, revision):
        return str(tmp_path / file) if (tmp_path / file).exists() else None

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", cached)
    return Hub


def test_one_revision_is_fetched_once(hub, tmp_path):
    assert fetch_encoder(SMALL) == fetch_encoder(SMALL) == tmp_path
    assert hub.asked == [
        (file, "1110a243fdf4706b3f48f1d95db1a4f5529b4d41") for file in SMALL.sha256
    ]


@pytest.mark.parametrize("file", SMALL.sha256)
def test_a_file_with_one_changed_byte_is_fetched_again(hub, tmp_path, file):
    fetch_encoder(SMALL)
    (tmp_path / file).write_bytes(CONTENT[:-1] + b"z")
    fetch_encoder(SMALL)
    assert (tmp_path / file).read_bytes() == CONTENT and len(hub.asked) == 3


def test_a_download_with_another_hash_is_refused(hub):
    hub.content = b"something else"
    with pytest.raises(ResourceError, match="SHA-256"):
        fetch_encoder(SMALL)


def test_one_folder_may_hold_both_encoders(tmp_path):
    for encoder in (MINILM, DEBERTA):
        own = tmp_path / encoder.name.partition("/")[2]
        own.symlink_to(fetch_encoder(encoder))
        assert load_encoder(encoder, str(tmp_path)).folder == own


def test_a_folder_with_one_encoder_leaves_the_other_to_the_cache():
    found = load_encoder(DEBERTA, str(fetch_encoder(MINILM)))
    assert found.fingerprint == DEBERTA.fingerprint


@pytest.mark.parametrize(("given", "seen"), [(None, "1"), ("0", "0")])
def test_telemetry_is_off_at_the_import_unless_the_user_says_otherwise(given, seen):
    script = (
        "import os, sys\n"
        "class Watcher:\n"
        "    def find_spec(self, name, *rest):\n"
        "        if name == 'onnxruntime':\n"
        "            print(os.environ.get('ORT_DISABLE_TELEMETRY'), flush=True)\n"
        "            os._exit(0)\n"
        "sys.meta_path.insert(0, Watcher())\n"
        "from manli import Aligner\n"
        "Aligner.load().align('Ann left.', 'Ann went.')\n"
    )
    variables = {k: v for k, v in os.environ.items() if k != "ORT_DISABLE_TELEMETRY"}
    variables |= {"ORT_DISABLE_TELEMETRY": given} if given else {}
    assert subprocess.check_output([sys.executable, "-c", script], env=variables).split() == [
        seen.encode()
    ]


def test_the_gpu_flag_prefers_a_gpu_and_says_when_there_is_none(monkeypatch):
    library, cpu, cuda = runtime.onnx_runtime(), "CPUExecutionProvider", "CUDAExecutionProvider"
    monkeypatch.setattr(library, "get_available_providers", lambda: [cpu, cuda])
    assert runtime.providers(gpu=True) == [cuda, cpu] and runtime.providers(gpu=False) == [cpu]
    monkeypatch.setattr(library, "get_available_providers", lambda: [cpu])
    with pytest.raises(ResourceError, match="onnxruntime-gpu"):
        Aligner.load(gpu=True)


@pytest.mark.parametrize("starts", [True, False])
def test_the_gpu_flag_says_where_the_network_really_runs(monkeypatch, caplog, capsys, starts):
    library, cuda = runtime.onnx_runtime(), "CUDAExecutionProvider"
    real = library.InferenceSession

    def session(content, options, providers, **more):
        """A GPU that is missing, or that is given no operator."""
        if cuda in providers and not starts:
            raise RuntimeError("CUDA failure 100: no CUDA-capable device is detected")
        opened = real(content, options, providers[-1:], **more)
        opened.get_providers = lambda: providers
        return opened

    monkeypatch.setattr(library, "get_available_providers", lambda: [cuda])
    monkeypatch.setattr(library, "InferenceSession", session)
    assert Aligner.load(gpu=True).align("Ann left.", "Ann went.").links
    said = "runs 0 operators on the GPU (CUDA), and" if starts else "runs on the processor, as"
    assert said in caplog.text and capsys.readouterr().out == ""
