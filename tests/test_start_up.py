"""What one pair may not import. benchmarks/start_up.py has the times."""

import subprocess
import sys

SLOW = {
    "spacy",
    "thinc",
    "scipy",
    "sklearn",
    "nltk",
    "joblib",
    "huggingface_hub",
    "ortools",
    "torch",
}


def test_one_pair_imports_no_library_that_it_does_not_need(precise):
    precise.align("Ann left.", "Ann went.")  # The first use of all fills the cache.
    script = (
        "import sys; from manli.cli import main\n"
        "main(['decode', '--pair', 'Ann passed away.', 'Ann died.', '--format', 'pharaoh'])\n"
        "print(*sys.modules)"
    )
    links, modules = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert links == "0-0 1-1 2-1 3-2" and not SLOW & set(modules.split())
