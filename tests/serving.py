"""``manli serve`` for tests: as a process on a port of its own, or as an application."""

import re
import subprocess
import sys
import threading
from contextlib import contextmanager

from fastapi.testclient import TestClient

from manli import Limits
from manli.formats import ReadOptions
from manli.formats.reading import read_rows
from manli.server.access import Access
from manli.server.app import make_app
from manli.server.editor.pairs import Pairs
from manli.server.editor.routes import editor_routes
from manli.server.editor.saving import CorrectionsFile
from manli.server.editor.session import Editor
from manli.server.gate import Capacity


@contextmanager
def process(*arguments, port=0):
    """The process, whose `url` it has printed itself."""
    command = [sys.executable, "-m", "manli", "serve", "--model", "classic", "--port", str(port)]
    with subprocess.Popen(
        [*command, *map(str, arguments)], stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            said = ""
            while not (found := re.search(r"listening on (\S+)", said)):
                said += (line := run.stderr.readline())
                assert line, said
            run.url = found[1]
            yield run
        finally:
            run.kill()


def client(jobs, *, token=None, max_body_bytes=4_000_000, max_requests=64, editor=None):
    capacity = Capacity(max_body_bytes, max_requests)
    app = make_app(jobs, Access(token), capacity, threading.Event(), editor)
    return TestClient(app, "http://127.0.0.1:8765", follow_redirects=False)


class Tab:
    """Calls the editor's routes as its page does."""

    def __init__(self, http):
        self.http, self.pair = http, None

    def open(self, number=None, **more):
        self.pair = self.http.post("/editor/open", json={"number": number, **more}).json()
        return self.pair

    def list(self, **query):
        return self.http.post("/editor/list", json=query).json()

    def send(self, action, source=(), target=(), only=False):
        body = {key: self.pair[key] for key in ("number", "version")}
        body |= {"action": action, "source": source, "target": target, "only": only}
        return self.http.post("/editor/step", json=body)

    def step(self, *arguments, **more):
        answer = self.send(*arguments, **more)
        assert answer.status_code == 200, answer.text
        self.pair = answer.json()
        return self.links()

    def links(self, **wanted):
        found = (link for link in self.pair["links"] if wanted.items() <= link.items())
        return {(link["source"], link["target"]) for link in found}


@contextmanager
def editing(jobs, path, output):
    with CorrectionsFile.opened(str(output), Limits()) as file:
        pairs = Pairs(read_rows(path, ReadOptions()), jobs.aligner)
        editor = Editor(pairs, file, jobs.aligner)
        pairs.read_to(float("inf"))
        while pairs.ranked < len(pairs):
            pairs.rank_next()
        with client(jobs, editor=editor_routes(editor, path.name)) as http:
            yield Tab(http)
