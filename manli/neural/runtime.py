"""The one place where ONNX Runtime is imported and its sessions are opened."""

import os
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from manli.errors import ModelError, ResourceError

_CPU = "CPUExecutionProvider"
_GPUS = ("CUDA", "MIGraphX", "ROCM", "Dml", "CoreML")


def onnx_runtime() -> ModuleType:
    # It is read once, at the import.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    return onnxruntime


def providers(gpu: bool) -> list[str]:
    """ONNX Runtime's names for where to run, in the order of preference."""
    if not gpu:
        return [_CPU]
    available = onnx_runtime().get_available_providers()
    found = [name for kind in _GPUS if (name := f"{kind}ExecutionProvider") in available]
    if not found:
        raise ResourceError(
            "this ONNX Runtime cannot use a GPU; install onnxruntime-gpu in place of "
            "onnxruntime, or run without --gpu"
        )
    return [*found, _CPU]


class Graph:
    """An ONNX network, which is opened when first run. Threads may share one.

    `content` is the graph, or its file. `name` is for messages. `weights` are the graph's external
    initialisers. One of `threads` suits sentence pairs, which are too small to share out.
    """

    def __init__(
        self,
        content: bytes | Path,
        name: str,
        *,
        gpu: bool = False,
        weights: Mapping[str, np.ndarray] | None = None,
        threads: int = 1,
    ) -> None:
        self._content, self._name, self._weights = content, name, weights or {}
        self._threads = threads
        self._providers = providers(gpu)
        self._lock = threading.Lock()
        self._opened: tuple[int, Any] | None = None

    def run(
        self, feed: Mapping[str, np.ndarray], outputs: Sequence[str] | None = None
    ) -> dict[str, np.ndarray]:
        """Compute the named outputs, or all of them, and nothing that only others need."""
        session = self._session()
        names = outputs or [output.name for output in session.get_outputs()]
        options = onnx_runtime().RunOptions()
        options.only_execute_path_to_fetches = outputs is not None
        return dict(zip(names, session.run(names, feed, options), strict=True))

    def _session(self) -> Any:
        with self._lock:
            # A session does not survive a fork.
            if self._opened is None or self._opened[0] != os.getpid():
                self._opened = os.getpid(), self._open()
            return self._opened[1]

    def _open(self) -> Any:
        runtime = onnx_runtime()
        options = runtime.SessionOptions()
        options.intra_op_num_threads, options.inter_op_num_threads = self._threads, 1
        # A thread that spins between runs takes its core from the parser and from other graphs.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.log_severity_level = 4
        # Shapes seldom repeat, so plans kept for each would only pile up.
        options.enable_mem_pattern = False
        values = list(map(runtime.OrtValue.ortvalue_from_numpy, self._weights.values()))
        if values:
            options.add_external_initializers(list(self._weights), values)
        try:
            return runtime.InferenceSession(
                self._content,
                options,
                self._providers,
                disabled_optimizers=["SkipLayerNormFusion"],  # It is slower than its two parts.
            )
        except Exception as error:  # ONNX Runtime's errors share no other base.
            raise ModelError(f"{self._name} is missing or damaged") from error
