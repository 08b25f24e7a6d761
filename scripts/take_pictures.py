"""Remake the manual's pictures from the commands' output on the files in examples/.

Run it in the repository's root. It needs Chromium on PATH, playwright and pillow.
"""

import io
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from manli.cli import main as manli

WIDTH = 1060


def write_pages(folder: Path) -> None:
    header, _, *pairs = Path("examples/pairs.tsv").read_text("utf-8").splitlines(keepends=True)
    (folder / "pairs.tsv").write_text("".join([header, *pairs[:2]]), "utf-8")
    for name in ("terms-old.md", "terms-new.md"):
        shutil.copy(f"examples/{name}", folder)
    with chdir(folder):
        for command in (
            "decode pairs.tsv --explain -o page.html",
            "diff terms-old.md terms-new.md -o diff.html",
        ):
            if status := manli(command.split()):
                raise SystemExit(status)


def save(page: Page, path: str) -> None:
    """The whole page, with a palette to keep the file small."""
    # In a lower window the bar would lie across the page.
    height = page.evaluate("document.documentElement.scrollHeight")
    page.set_viewport_size({"width": WIDTH, "height": height})
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2).save(path, optimize=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_pages(folder)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": WIDTH, "height": 575})
            page.goto((folder / "page.html").as_uri())
            page.click(".source [data-edit]:has-text('purchased')")
            save(page, "docs/page.png")
            page.goto((folder / "diff.html").as_uri())
            save(page, "docs/diff.png")


if __name__ == "__main__":
    main()
