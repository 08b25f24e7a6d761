"""Seconds of processor time to read a document in each format, and one ten times as long.

Needs soffice, for the PDFs.
"""

import argparse
import html
import json
import tempfile
import textwrap
import time
from pathlib import Path

from common import report
from word_samples import export, paragraphs_of, write_word

from manli.documents.options import MAX_CHARS
from manli.documents.reading import read_document

WRITERS = {
    "txt": lambda paragraphs: "\n\n".join(map(textwrap.fill, paragraphs)),
    "md": lambda paragraphs: "\n\n".join(map(textwrap.fill, paragraphs)),
    "html": lambda paragraphs: "".join(f"<p>{html.escape(text)}" for text in paragraphs),
    "json": lambda paragraphs: json.dumps([{"text": text} for text in paragraphs]),
}


def seconds(path: Path) -> float:
    start = time.process_time()
    read_document(str(path), None, None, MAX_CHARS)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text", type=Path, default=Path("/usr/share/common-licenses/GPL-3"))
    parser.add_argument("--copies", type=int, default=3, help="of the text, in the shorter file")
    parser.add_argument("--output", type=Path, default=Path(__file__).parent / "results")
    args, rows = parser.parse_args(), []
    text = paragraphs_of(args.text.read_text("utf-8"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for stem, paragraphs in (("short", text * args.copies), ("long", text * args.copies * 10)):
            write_word(paragraphs, "plain", folder / f"{stem}.docx")
            for suffix, write in WRITERS.items():
                (folder / f"{stem}.{suffix}").write_text(write(paragraphs), "utf-8")
        export(folder.glob("*.docx"), folder)
        for suffix in (*WRITERS, "docx", "pdf"):
            # The first reading imports the reader.
            _, short, long = (seconds(folder / f"{s}.{suffix}") for s in ("short", "short", "long"))
            chars = sum(map(len, text)) * args.copies
            rows.append({"format": suffix, "characters": chars, "seconds": short, "10 times": long})
    report(args.output, "reading_speed", rows)


if __name__ == "__main__":
    main()
