import io
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from manli import Edit
from manli.cli import console
from manli.cli.view import write_text
from manli.formats import Record
from manli.formats.results import Result


def test_a_gapped_edit_shows_its_parts_and_relation_and_deletions_merge(classic):
    source, target = "just please turn the offer down", "reject the offer"
    edits = (
        Edit("DEL", (0, 1), None, None, None, 0.0),
        Edit("DEL", (1, 2), None, None, None, 0.0),
        Edit("SUB", (2, 6), (0, 1), None, None, 1.0, 0.9, (), ((2, 3), (5, 6)), (), "more_general"),
        Edit("EQ", (3, 5), (1, 3), None, None, 1.0, 1.0),
    )
    alignment = replace(classic.align(source, target), edits=edits)
    stream = io.StringIO()
    write_text([Result.of(Record("1", source, target), alignment)], stream)
    assert stream.getvalue().splitlines()[1:] == [
        "  DEL  just please",
        "  SUB  turn … down  reject      90%  more general",
        "  EQ   the offer    the offer  100%",
    ]


@pytest.mark.parametrize("obeys", [True, False])
def test_windows_console_gets_colours_only_once_it_agrees_to_obey_them(monkeypatch, obeys):
    asked = []
    kernel = SimpleNamespace(
        GetConsoleMode=lambda handle, mode: setattr(mode.contents, "value", 2) or 1,
        SetConsoleMode=lambda handle, mode: asked.append((handle.value, mode)) or obeys,
    )
    monkeypatch.setattr("ctypes.windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(get_osfhandle=lambda fd: fd + 10))
    monkeypatch.setattr(console, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setenv("TERM", "")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert console.is_coloured(SimpleNamespace(isatty=lambda: True, fileno=lambda: 1)) == obeys
    assert asked == [(11, 7)]
