"""What a comparison accepts. The command's help reads this without loading any library."""

INPUT_FORMATS = ("text", "markdown", "json", "docx")
FILE_FORMATS = ("docx", "pdf")
"""These are not text, so they cannot be given as a string."""
MAX_CHARS = 10_000_000
MAX_SENTENCES = 200_000
