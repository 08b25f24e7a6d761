"""The multilingual link scorer: an encoder reads each text alone, and a grid compares them."""
