"""The spellings of everyday units and currencies, and conversion between units."""

from functools import cache, lru_cache
from typing import Any

_METRIC = "(?:kilo|centi|milli|micro|nano|mega|giga|tera|deci)?"
# pint would also read "at", "as" and "cars" as units, so it is only asked about these.
_NAMES = (
    _METRIC + "(?:gram|met(?:er|re)|lit(?:er|re)|second|byte|bit|watt|volt|calorie)s?",
    _METRIC + "hertz",
    "(?:mile|yard|pound|ounce|stone|ton|tonne|gallon|pint|quart|cup|teaspoon|tablespoon|acre)s?",
    "(?:hectare|knot|minute|hour|day|week|fortnight|month|year|decade)s?",
    "century|centuries|inch|inches|foot|feet",
    "lbs?|oz|ft|tsp|tbsp|hrs?|mins?|secs?|yrs?|mph|kph|km/h|kcal|km|cm|mm|kg|mg|mcg|ml",
)
_SYMBOLS = "[µμ]g|g|m|mi|l|L|h|ms|[kMGT]B|[kMGT]?Wh?|[kMG]?Hz|V"
_ALIASES = {
    "%": "percent", "percent": "percent", "per cent": "percent", "pct": "percent",
    "percentage point": "points", "percentage points": "points",
    "°c": "degC", "° c": "degC", "degrees celsius": "degC", "degrees c": "degC",
    "°f": "degF", "° f": "degF", "degrees fahrenheit": "degF", "degrees f": "degF",
    "miles per hour": "mph", "miles an hour": "mph", "kilometres per hour": "kph",
    "kilometers per hour": "kph", "kilo": "kg", "kilos": "kg", "kb": "kB", "mb": "MB", "gb": "GB",
    "tb": "TB", "square kilometres": "km**2", "square kilometers": "km**2", "sq km": "km**2",
    "square metres": "m**2", "square meters": "m**2", "square feet": "ft**2", "sq ft": "ft**2",
    "square miles": "mi**2",
}  # fmt: skip
_CURRENCY_SPELLINGS = {
    "USD": ("$", "us$", "usd", "dollar", "dollars", "us dollars", "u.s. dollars"),
    "EUR": ("€", "eur", "euro", "euros"),
    "GBP": ("£", "gbp", "pounds sterling", "british pounds"),
    "JPY": ("¥", "jpy", "yen"),
    "INR": ("₹", "inr", "rupee", "rupees"),
    "CNY": ("cny", "rmb", "yuan"),
    "CHF": ("chf", "franc", "francs", "swiss francs"),
    "CAD": ("c$", "cad", "canadian dollars"),
    "AUD": ("a$", "aud", "australian dollars"),
}
CURRENCIES = {word: code for code, words in _CURRENCY_SPELLINGS.items() for word in words}


def _any_of(spellings: Any) -> str:
    longest_first = sorted(spellings, key=len, reverse=True)
    return "|".join(each.replace("$", r"\$").replace(".", r"\.") for each in longest_first)


CURRENCY_PATTERN = _any_of(word for word in CURRENCIES if len(word) <= 3)
UNIT_PATTERN = "|".join([_any_of([*_ALIASES, *CURRENCIES]), *_NAMES, f"(?-i:{_SYMBOLS})"])
"""For a regular expression that ignores case."""


def unit_names(spelling: str) -> tuple[str, ...]:
    """What a match of either pattern may stand for."""
    lower = spelling.lower()
    if lower in ("pound", "pounds"):
        return "pound", "GBP"
    if known := CURRENCIES.get(lower) or _ALIASES.get(lower):
        return (known,)
    is_symbol = len(spelling) <= 3 and spelling[-1] in "BWhzVL" and lower not in ("mph", "kph")
    return (spelling if is_symbol and lower != "ml" else lower.replace("centuries", "century"),)


@lru_cache(maxsize=4096)
def convert(number: float, unit: str, wanted: str) -> float | None:
    """The number in the wanted unit, or None if the two do not measure the same thing."""
    if unit.removesuffix("s") == wanted.removesuffix("s") and (
        unit == wanted or len(unit + wanted) > 3
    ):
        return number
    if {unit, wanted} & {"", "percent", "points", "ordinal", *_CURRENCY_SPELLINGS}:
        return None
    from pint import PintError

    try:
        return float(_registry().Quantity(number, unit).to(wanted).magnitude)
    except PintError:
        return None


@cache
def _registry() -> Any:
    from pint import UnitRegistry

    return UnitRegistry()
