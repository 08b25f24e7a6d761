"""What a comparison accepts. The command's help reads this without loading any library."""

from manli.errors import LimitError

INPUT_FORMATS = ("text", "markdown", "html", "json", "docx", "pdf")
FILE_FORMATS = ("docx", "pdf")
"""These are not text, so they cannot be given as a string."""
MAX_CHARS = 10_000_000
MAX_SENTENCES = 200_000


def check_length(chars: int, name: str, max_chars: int) -> None:
    if chars > max_chars:
        raise LimitError(
            f"{name}: past the limit of {max_chars:,} characters; split it or raise --max-chars"
        )
