"""Short ways to say what a reader found."""

from manli.documents.reading import document_of, read_document


def read(path, max_chars=100_000, **options):
    return read_document(str(path), None, None, max_chars, **options)


def read_as(input_format, text):
    return document_of(text, input_format, "the text", 10_000_000)


def words(document):
    return [document.words(leaf) for leaf in document.leaves]


def outline(document):
    return [(leaf.node.kind, leaf.node.label, document.words(leaf)) for leaf in document.leaves]


def leaf_of(document, text):
    (leaf,) = [leaf for leaf in document.leaves if document.words(leaf) == text]
    return leaf


def typed(document, text):
    """What the first place with this prose came from."""
    start = document.prose.index(text)
    return document.text[slice(*document.in_text((start, start + len(text))))]


def assert_sound(document):
    """Ranges are in order and inside the text, and a letter or digit points at itself."""
    ranges = [document.in_text((k, k + 1)) for k in range(len(document.prose))]
    assert ranges == sorted(ranges)
    assert all(0 <= start <= end <= len(document.text) for start, end in ranges)
    for character, span in zip(document.prose, ranges, strict=True):
        assert character not in "qz" or document.text[slice(*span)] == character
    edges = [edge for leaf in document.leaves for edge in leaf.span]
    assert edges == sorted(edges)
    for leaf in document.leaves:
        assert document.words(leaf) == document.words(leaf).strip() != ""
        assert all(n.span[0] <= leaf.span[0] < leaf.span[1] <= n.span[1] for n in leaf.parents)


def letters_kept(document):
    labels = "".join(node.label for node in document.root.walk())
    return sum(map(("".join(words(document)) + labels).count, "qz"))
