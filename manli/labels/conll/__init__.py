"""CoNLL columns: a token on each line with its tags, and a blank line after each sentence."""
