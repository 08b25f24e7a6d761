"""Results as HTML: a self-contained page for each command, and a fragment for a notebook."""

from manli.report.alignment_page import write_page
from manli.report.check_page import write_check_page
from manli.report.diff_page import write_diff_page
from manli.report.notebook import notebook_html
from manli.report.shown_pair import ShownPair

__all__ = ["ShownPair", "notebook_html", "write_check_page", "write_diff_page", "write_page"]
