"""The multilingual link scorer in torch: its network, its loss, and its files."""
