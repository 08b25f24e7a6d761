"""Compile WordNet 3.0's database files into the table that ships as manli/data/wordnet.npz."""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
RELATIONS = {
    "hypernyms": {"@", "@i"},
    # Similar to, verb group, also see, attribute, entails, causes, member of.
    "kin": {"&", "$", "^", "=", "*", ">", "#m"},
    "antonyms": {"!"},
    # Derivation, pertainym, participle.
    "derivations": {"+", "\\", "<"},
}


def entries(path: Path) -> Iterator[list[str]]:
    for line in path.read_text(encoding="utf-8").splitlines():
        if not line.startswith(" "):
            yield line.partition("|")[0].split()


def ragged(name: str, rows: list[list[int]]) -> dict[str, np.ndarray]:
    return {
        name: np.array([value for row in rows for value in row], dtype=np.int32),
        f"{name}_counts": np.array([len(row) for row in rows], dtype=np.uint8),
    }


def specificity(hypernyms: list[list[int]]) -> np.ndarray:
    """1 for a leaf, falling towards 0 with the number of synsets below."""
    below = np.ones(len(hypernyms))
    for parents in hypernyms:
        seen, queue = set(), list(parents)
        for synset in queue:
            if synset not in seen:
                seen.add(synset)
                queue.extend(hypernyms[synset])
        below[list(seen)] += 1
    return np.round(255 * (1 - np.log(below) / np.log(len(below)))).astype(np.uint8)


def compile_table(folder: Path) -> dict[str, np.ndarray]:
    synsets = {
        (part, fields[0]): fields
        for part, name in FILES.items()
        for fields in entries(folder / f"data.{name}")
    }
    numbers = {key: number for number, key in enumerate(synsets)}
    related: dict[str, list[list[int]]] = {name: [[] for _ in synsets] for name in RELATIONS}
    for number, fields in enumerate(synsets.values()):
        start = 5 + 2 * int(fields[3], 16)
        for at in range(start, start + 4 * int(fields[start - 1]), 4):
            symbol, offset, part = fields[at : at + 3]
            other = numbers[part.replace("s", "a"), offset]
            for name, symbols in RELATIONS.items():
                if symbol in symbols and other not in related[name][number]:
                    related[name][number].append(other)

    senses = defaultdict(list)
    for part, name in FILES.items():
        for fields in entries(folder / f"index.{name}"):
            for rank, offset in enumerate(fields[-int(fields[2]) :]):
                senses[fields[0].replace("_", " ")].append((rank, numbers[part, offset]))
    words = sorted(senses)
    table = {
        "words": np.frombuffer("\n".join(words).encode(), dtype=np.uint8),
        "ranks": np.array([rank for word in words for rank, _ in senses[word]], dtype=np.uint8),
        "specificity": specificity(related["hypernyms"]),
        **ragged("senses", [[synset for _, synset in senses[word]] for word in words]),
    }
    for name, rows in related.items():
        table |= ragged(name, rows)
    return table


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds data.noun, index.noun and the rest")
    output = Path(__file__).parents[1] / "manli" / "data" / "wordnet.npz"
    np.savez_compressed(output, **compile_table(parser.parse_args().folder))
