import ast
import os
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from configparser import ConfigParser

import pytest
from samples import ROOT

from manli.model import SHIPPED, Model

LEFT_OVER = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist", "results")


def files_under(root, *folders):
    paths = (path for folder in folders for path in (root / folder).rglob("*"))
    return {path.relative_to(root).as_posix() for path in paths if path.is_file()}


def build(kind, source):
    script = f"from setuptools import build_meta; build_meta.build_{kind}('dist')"
    subprocess.run([sys.executable, "-c", script], cwd=source, check=True, capture_output=True)
    (built,) = (source / "dist").iterdir()
    return built


def test_the_source_distribution_has_what_the_tests_need_and_builds_a_whole_wheel(tmp_path):
    source = shutil.copytree(ROOT, tmp_path / "source", symlinks=True, ignore=LEFT_OVER)
    for link in ("features", "constraints"):  # As in a clone on Windows.
        (source / "manli" / link).unlink(missing_ok=True)
    with tarfile.open(build("sdist", source)) as archive:
        archive.extractall(tmp_path / "unpacked", filter="data")
    (unpacked,) = (tmp_path / "unpacked").iterdir()
    needed = "tests", "examples", "docs", "scripts", "benchmarks"
    assert files_under(unpacked, *needed) == files_under(source, *needed)
    with zipfile.ZipFile(build("wheel", unpacked)) as wheel:
        shipped = {name for name in wheel.namelist() if ".dist-info/" not in name}
    beside = {f"manli/{name}" for name in files_under(source, "features", "constraints")}
    assert shipped == files_under(source, "manli") | beside


@pytest.mark.skipif(not (ROOT / ".git").exists() or not shutil.which("git"), reason="needs Git")
def test_the_models_survive_a_checkout_that_converts_line_ends(tmp_path):
    listed = subprocess.check_output(["git", "ls-files", "-z", "manli/models"], cwd=ROOT)
    checkout = ["checkout-index", "-z", "--stdin", f"--prefix={tmp_path}{os.sep}"]
    subprocess.run(
        ["git", "-c", "core.autocrlf=true", *checkout], input=listed, cwd=ROOT, check=True
    )
    for name in SHIPPED:
        assert Model.load(tmp_path / "manli" / "models" / name).scoring.weights


def canonical(name):
    return re.sub(r"[-_.]+", "-", name).lower()


def declared(requirements):
    return {canonical(re.match(r"[\w.-]+", line)[0]) for line in requirements.strip().splitlines()}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


def test_what_is_required_is_what_the_package_imports():
    setup = ConfigParser()
    setup.read(ROOT / "setup.cfg")
    sources = files_under(ROOT, "manli", "features", "constraints")
    imported = {top for name in sources if name.endswith(".py") for top in imports_of(ROOT / name)}
    others = {"dateutil": "python-dateutil", "distributed": "dask", "docx": "python-docx"}
    others |= {"markdown_it": "markdown-it-py", "sklearn": "scikit-learn"}
    used = {canonical(others.get(name, name)) for name in imported - sys.stdlib_module_names}
    required = declared(setup["options"]["install_requires"])
    extras = setup["options.extras_require"]
    optional = set().union(
        *(declared(extras[name]) for name in ("cluster", "parquet", "pdf", "serve", "train"))
    )
    assert not required - used
    # HiGHS is imported only when the user names that solver.
    assert used - required - optional == {"manli", "highspy"}
