"""Features of candidate edits from strings, WordNet and syntax."""
