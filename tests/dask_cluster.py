"""A real ``dask scheduler`` and its ``dask worker`` processes, all on 127.0.0.1."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import distributed


class Cluster:
    """Its processes live in their own folder, from which no relative path of a test resolves."""

    def __init__(self, folder):
        self.folder = folder
        self.workers = []
        contact = folder / "scheduler.json"
        self.scheduler = self._start(
            "scheduler", "--port", "0", "--scheduler-file", str(contact), "--no-jupyter"
        )
        deadline = time.monotonic() + 120
        while not (contact.exists() and contact.read_text().endswith("}")):
            if self.scheduler.poll() is not None or time.monotonic() > deadline:
                self.scheduler.kill()
                raise RuntimeError((folder / "log").read_text())
            time.sleep(0.05)
        self.address = json.loads(contact.read_text())["address"]

    def _start(self, *arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        with open(self.folder / "log", "a") as log:
            return subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *local],
                cwd=self.folder,
                env=os.environ | {"PYTHONPATH": str(Path(__file__).parent)},
                stdout=log,
                stderr=log,
            )

    def keep_workers(self, count):
        """Start workers until there are that many alive, and wait for them to join."""
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) < count:
            options = ["--nthreads", "1", "--no-nanny", "--local-directory", str(self.folder)]
            self.workers.append(self._start("worker", self.address, *options))
        with distributed.Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)

    def kill_worker(self):
        worker = self.workers.pop()
        worker.kill()
        worker.wait()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for process in [*self.workers, self.scheduler]:
            process.kill()
            process.wait()
