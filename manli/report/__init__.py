"""Alignments as HTML: one self-contained page, or a fragment for a notebook."""

from manli.report.notebook import notebook_html
from manli.report.page import write_page
from manli.report.rows import Row

__all__ = ["Row", "notebook_html", "write_page"]
