"""What a comparison accepts. The command's help reads this without loading any library."""

INPUT_FORMATS = ("text", "markdown", "docx")
MAX_CHARS = 3_000_000
MAX_SENTENCES = 50_000
