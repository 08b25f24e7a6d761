"""Web pages, as a browser shows them without running scripts or fetching anything."""

from manli.documents.html.blocks import read_html

__all__ = ["read_html"]
