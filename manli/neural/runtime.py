"""The one place where ONNX Runtime is imported and its sessions are opened."""

import logging
import os
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from manli.errors import ModelError, ResourceError

_CPU = "CPUExecutionProvider"
_GPUS = ("CUDA", "MIGraphX", "ROCM", "Dml", "CoreML")

_log = logging.getLogger("manli")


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
        if self._providers == [_CPU]:
            return self._open_on([_CPU])
        try:
            session = self._open_on(self._providers)
        except ModelError:
            # A damaged graph fails here too. A GPU that does not start fails only there.
            session = self._open_on([_CPU])
        _log.warning("%s %s", self._name, _placement(session))
        return session

    def _open_on(self, wanted: list[str]) -> Any:
        runtime = onnx_runtime()
        options = runtime.SessionOptions()
        options.intra_op_num_threads, options.inter_op_num_threads = self._threads, 1
        # A thread that spins between runs takes its core from the parser and from other graphs.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.log_severity_level = 4
        # Shapes seldom repeat, so plans kept for each would only pile up.
        options.enable_mem_pattern = False
        if wanted != [_CPU]:
            options.add_session_config_entry("session.record_ep_graph_assignment_info", "1")
        values = list(map(runtime.OrtValue.ortvalue_from_numpy, self._weights.values()))
        if values:
            options.add_external_initializers(list(self._weights), values)
        try:
            return runtime.InferenceSession(
                self._content,
                options,
                wanted,
                enable_fallback=0,  # It would print into the results.
                disabled_optimizers=["SkipLayerNormFusion"],  # It is slower than its two parts.
            )
        except Exception as error:  # ONNX Runtime's errors share no other base.
            raise ModelError(f"{self._name} is missing or damaged") from error


def _placement(session: Any) -> str:
    """Where a session that was meant for a GPU really runs."""
    best = session.get_providers()[0]
    if best == _CPU:
        return "runs on the processor, as ONNX Runtime found no GPU that it could start"
    gpu = f"the GPU ({best.removesuffix('ExecutionProvider')})"
    if not hasattr(session, "get_provider_graph_assignment_info"):
        return f"runs on {gpu} where it can; its 8-bit operators may stay on the processor"
    on_gpu, left = 0, Counter[str]()
    for part in session.get_provider_graph_assignment_info():
        if part.ep_name == _CPU:
            left.update(node.op_type for node in part.get_nodes())
        else:
            on_gpu += len(part.get_nodes())
    if not left:
        return f"runs on {gpu}"
    examples = ", ".join(name for name, _ in left.most_common(3))
    return f"runs {on_gpu} operators on {gpu}, and {left.total()} on the processor ({examples})"
