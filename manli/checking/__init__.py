"""Whether a source supports a text, claim by claim."""
