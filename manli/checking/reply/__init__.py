"""Reading the text that is checked: what it asserts, what it cites, and what only makes talk."""

from manli.checking.reply.citations import Citation
from manli.checking.reply.excerpts import Excerpt
from manli.checking.reply.reading import Assertion, Reply, Skipped, read_reply
from manli.checking.reply.statements import as_statement
from manli.checking.reply.typography import plain

__all__ = [
    "Assertion",
    "Citation",
    "Excerpt",
    "Reply",
    "Skipped",
    "as_statement",
    "plain",
    "read_reply",
]
