"""The two hashes by which spaCy finds a string's rows in its tables of embeddings."""

import numpy as np

_MASK = (1 << 64) - 1
_FACTOR = 0xC6A4A7935BD1E995


def string_hash(string: str) -> int:
    """Appleby's MurmurHash64A of the UTF-8, with the seed 1."""
    data = string.encode()
    state = 1 ^ (len(data) * _FACTOR & _MASK)
    for start in range(0, len(data), 8):
        word = int.from_bytes(data[start : start + 8], "little")
        if start + 8 <= len(data):
            word = word * _FACTOR & _MASK
            word = (word ^ word >> 47) * _FACTOR & _MASK
        state = (state ^ word) * _FACTOR & _MASK
    state = (state ^ state >> 47) * _FACTOR & _MASK
    return state ^ state >> 47


def row_keys(ids: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """MurmurHash3 of each 64-bit id, as four 32-bit numbers on a new first axis."""
    mixed = ids * np.uint64(0x87C37B91114253D5)
    mixed = (mixed << 31 | mixed >> 33) * np.uint64(0x4CF5AD432745937F)
    first = (mixed ^ seeds ^ 8) + (seeds ^ 8)
    halves = np.stack([first, first + (seeds ^ 8)])
    for factor in (0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53):
        halves = (halves ^ halves >> 33) * np.uint64(factor)
    halves ^= halves >> 33
    first = halves[0] + halves[1]
    second = halves[1] + first
    return np.stack([first & 0xFFFFFFFF, first >> 32, second & 0xFFFFFFFF, second >> 32])
