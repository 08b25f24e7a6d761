"""The words for numbers, months and days, and those that bound a number."""


def _counted(words: str, first: int = 1, step: int = 1) -> dict[str, int]:
    return {word: first + step * k for k, word in enumerate(words.split())}


CARDINALS = _counted(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen",
    first=0,
) | _counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
ORDINALS = _counted(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
) | _counted(
    "twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth", 20, 10
)
SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
MONTHS = _counted(
    "january february march april may june july august september october november december"
)
WEEKDAYS = _counted("monday tuesday wednesday thursday friday saturday sunday")
PERIODS = {
    "hourly": "hour", "daily": "day", "nightly": "night", "weekly": "week", "monthly": "month",
    "fortnightly": "fortnight", "quarterly": "quarter", "yearly": "year", "annually": "year",
    "annual": "year",
}  # fmt: skip

BOUNDS_BEFORE = {
    "above": "more than, greater than, higher than, longer than, larger than, older than, over, "
    "above, exceeding, in excess of, upwards of, just over, well over, slightly more than, >",
    "at least": "at least, no less than, not less than, no fewer than, not fewer than, "
    "a minimum of, minimum of, minimum, greater than or equal to, ≥, >=, ⩾",
    "below": "less than, fewer than, lower than, shorter than, smaller than, younger than, under, "
    "below, well under, <",
    "at most": "at most, up to, no more than, not more than, no greater than, no longer than, "
    "not exceeding, not to exceed, a maximum of, maximum of, "
    "maximum, max., max, up to a maximum of, as many as, "
    "as much as, less than or equal to, ≤, <=, ⩽",
    "about": "about, around, roughly, approximately, approx., approx, some, an estimated, circa, "
    "close to, ~, ≈",
    "nearly": "nearly, almost, just under, slightly less than",
    "plus or minus": "plus or minus, ±, +/-, +-",
}
BOUNDS_AFTER = {
    "at least": "or more, or over, or above, or older, or higher, or greater, or longer, "
    "and over, and above, and older, and up",
    "at most": "or less, or fewer, or under, or below, or younger, or lower, and under, and below, "
    "and younger",
    "about": "or so",
}
