"""Reading pairs and gold links from the files that people have."""

from manli.formats.annotators import majority
from manli.formats.options import ReadOptions
from manli.formats.reading import read_records
from manli.formats.records import Record

__all__ = ["ReadOptions", "Record", "majority", "read_records"]
