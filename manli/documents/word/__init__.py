"""Word files, as they read with all tracked changes accepted."""

from manli.documents.word.mapping import WordMap, map_word, read_word

__all__ = ["WordMap", "map_word", "read_word"]
