"""Reading pairs and gold links from the files that people have."""

from manli.formats.annotators import majority
from manli.formats.reading import read_records
from manli.records import Record

__all__ = ["Record", "majority", "read_records"]
