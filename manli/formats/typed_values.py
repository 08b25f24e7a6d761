"""The numbers and dates of workbooks and Parquet files, as the text that their user means."""

import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

# The parts of one of Excel's number formats.
_PART = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].'
    r"|(?P<digits>[#0?][#0?,]*(?:\.[#0?]*)?|\.[#0?]+)|(?P<sign>.)"
)
_CONDITION_OR_SCALE = re.compile(r"\[[<>=]|[0#],(?![0#])")
_EXCEL_DIGITS = 15


def plain_value(value: Any) -> Any:
    """A value of a Parquet file as JSON could hold it."""
    if isinstance(value, dict):
        return {key: plain_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain_value(item) for item in value]
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, date | time | timedelta):
        return _moment(value, "ss")
    return str(value) if isinstance(value, UUID) else value


def cell_text(value: Any, number_format: str) -> str:
    """As the sheet shows it, but that no digit is rounded away and dates are as in ISO 8601."""
    if isinstance(value, date | time | timedelta):
        return _moment(value, number_format.lower())
    if type(value) in (int, float) and number_format != "General":
        return _formatted(value, number_format) or str(value)
    return "" if value is None else str(value)


def _moment(value: date | time | timedelta, number_format: str) -> str:
    if isinstance(value, timedelta):
        minutes, seconds = divmod(Decimal(str(abs(value).total_seconds())).normalize(), 60)
        sign = "-" if value < timedelta() else ""
        text = f"{sign}{minutes // 60:f}:{minutes % 60:02f}:{'0' * (seconds < 10)}{seconds:f}"
    elif isinstance(value, datetime) and value.time() == time() and not value.tzinfo:
        # pandas saves a day as its midnight, in a format that shows the time.
        return value.date().isoformat()
    else:
        text = str(value)
    return text if "ss" in number_format else re.sub(r"(:\d\d):00$", r"\1", text)


def _formatted(value: float, number_format: str) -> str | None:
    """None for a format that is more than one number with signs round it, such as a fraction."""
    sections = number_format.split(";")
    is_signed = value < 0 and len(sections) > 1
    parts = list(_PART.finditer(sections[1] if is_signed else sections[0]))
    patterns = [part["digits"] for part in parts if part["digits"]]
    if len(patterns) != 1 or _CONDITION_OR_SCALE.search(number_format):
        return None
    whole, _, fraction = patterns[0].partition(".")
    number = abs(Decimal(value if type(value) is int else f"{value:.{_EXCEL_DIGITS}g}"))
    number *= 100 ** sum(part["sign"] == "%" for part in parts)
    before, _, after = f"{number:{',' * (',' in whole)}f}".partition(".")
    after = after.rstrip("0").ljust(fraction.count("0"), "0")
    digits = before.zfill(whole.count("0")) + ("." + after if after else "")
    text = "".join(
        digits if part["digits"] else part[part.lastgroup] if part.lastgroup else ""
        for part in parts
    ).strip()
    # A format may show a negative number by its colour alone.
    return f"-{text}" if value < 0 and not (is_signed and re.search(r"[-−(]", text)) else text
