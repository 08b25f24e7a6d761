"""Reading pairs and gold links from the files that people have, and writing results.

`opening` turns a path into lines, `detection` names their format, and that format's reader finds
each pair's values, from which `fields` makes a Record. `reading` joins these steps, and `writers`
goes the other way.
"""

from manli.formats.annotators import majority
from manli.formats.options import ReadOptions
from manli.formats.reading import read_records
from manli.formats.records import Record

__all__ = ["ReadOptions", "Record", "majority", "read_records"]
