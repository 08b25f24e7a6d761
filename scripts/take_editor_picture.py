"""Remake the manual's picture of the editor. It needs what take_pictures.py needs."""

import re
import shutil
import subprocess
import sys
import tempfile

from playwright.sync_api import sync_playwright
from take_pictures import WIDTH, save


def photograph(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 720})
        page.goto(f"{url}#4", timeout=0)
        for word in ("lost", "power", "without", "electricity"):
            page.click(f"#texts bdi:text-is('{word}')", timeout=0)
        page.click("#sure")
        page.wait_for_selector("#pairs .begun", timeout=0)
        save(page, "docs/editor.png")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy("examples/pairs.tsv", folder)
        options = ["-o", "corrected.jsonl", "--port", "0"]
        command = [sys.executable, "-m", "manli", "serve", "pairs.tsv", *options]
        with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
            try:
                urls = (re.search(r"listening on (\S+)", line) for line in server.stderr or ())
                photograph(next(filter(None, urls))[1])
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
