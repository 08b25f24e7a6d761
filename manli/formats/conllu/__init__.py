"""CoNLL-U: a user's own parses, brought into the conventions of our parser."""
