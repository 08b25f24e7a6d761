"""Excel workbooks and Parquet files, through openpyxl and pyarrow."""

from importlib.util import find_spec

from manli.errors import ResourceError

BINARY_FORMATS = ("xlsx", "parquet")


def require_library(format: str) -> None:
    if format == "parquet" and not find_spec("pyarrow"):
        raise ResourceError("Parquet needs pyarrow; run pip install 'manli[parquet]'")
