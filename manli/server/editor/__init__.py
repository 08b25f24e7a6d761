"""The editor: a file's pairs, a user's corrections to their links, and the file that keeps them."""
