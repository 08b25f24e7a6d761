"""The layout that docs/architecture.md shows."""

import subprocess
import sys

from samples import ROOT


def test_imports_go_one_way():
    """The layers are listed in pyproject.toml."""
    code = "from importlinter.cli import lint_imports; exit(lint_imports(no_cache=True))"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_few_modules_lie_loose():
    assert len(list((ROOT / "manli").glob("*.py"))) <= 10
