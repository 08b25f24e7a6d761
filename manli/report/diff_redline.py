"""Two versions of a document as one text, with its changes marked and the rest folded away."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise

from manli.differences.blocks import Block, Box, Layout
from manli.report.diff_folds import folded
from manli.report.diff_stretches import Stretch
from manli.report.diff_structure import Fragment, up_to
from manli.report.markup import escape

_MARKUP = {
    "kept": "{}",
    "deleted": "<del>{}</del>",
    "inserted": "<ins>{}</ins>",
    "moved_from": '<del class="moved-from">{}</del>',
    "moved_to": '<span class="moved-to">{}</span>',
}
_CONTEXT_WORDS = 5

Remarks = Callable[[Block], list[str]]


def redline(stretches: list[Stretch], remarks: Remarks) -> tuple[str, bool]:
    """The HTML, and whether any of it is folded. `remarks` are shown after a block."""
    return folded(list(_fragments(stretches, remarks)))


def excerpt(stretch: Stretch) -> str:
    """The changes with a few words around each. Of a run of blocks, its start and end."""
    pieces = [(piece.kind, piece.text) for _, block in stretch.blocks for piece in block.pieces]
    if len(stretch.blocks) > 1:
        pieces = [(pieces[0][0], " ".join(text for _, text in pieces))]
    html = []
    for k, (kind, text) in enumerate(pieces):
        head = tail = _CONTEXT_WORDS if kind == "kept" else 2 * _CONTEXT_WORDS
        if kind == "kept" and len(pieces) > 1:
            head, tail = head * (k > 0), tail * (k < len(pieces) - 1)
        html.append(_MARKUP[kind].format(escape(_shortened(text, head, tail))))
    return "".join(html)


def _shortened(text: str, head: int, tail: int) -> str:
    words = text.split(" ")
    if len(words) <= head + tail + 2:
        return text
    return " ".join([*words[:head], "…", *words[len(words) - tail :]])


def _fragments(stretches: list[Stretch], remarks: Remarks) -> Iterator[Fragment]:
    origins = _origins(stretches)
    yield from (Fragment(-1, _origin(move)) for move in origins[-1])
    placed = [(each, k, *item) for each in stretches for k, item in enumerate(each.blocks)]
    for (stretch, k, paragraph, block), following in pairwise([*placed, None]):  # type: ignore[misc]
        html = "".join(_MARKUP[each.kind].format(escape(each.text)) for each in block.pieces)
        if stretch.number:
            html = _marked(html, stretch, k)
            html += "".join(
                f'<small class="remark">{escape(line)}</small>' for line in remarks(block)
            )
        layout = block.layout._replace(level=block.layout.level or int(block.heading))
        yield Fragment(paragraph, html, layout, not stretch.number, block.only_renumbered)
        row = up_to("row", layout)
        ends_row = row and not (following and up_to("row", following[3].layout) == row)
        for move in origins.get(block.source[0][0], ()) if block.source else ():
            if ends_row:
                boxes = Box("row", ~move.number, row[-1].columns), Box("cell", 0, row[-1].columns)
                yield Fragment(-1 - move.number, _origin(move), Layout((*row[:-1], *boxes)))
            elif layout.level:
                yield Fragment(-1 - move.number, _origin(move), Layout(layout.boxes))
            else:
                yield Fragment(paragraph, _origin(move), layout)


def _marked(html: str, stretch: Stretch, k: int) -> str:
    """The first block of a stretch is where the reader stops."""
    number, kind = stretch.number, stretch.kind
    if k:
        return f'<span class="{kind}" data-continues="{number}">{html}</span>'
    about = f'id="change-{number}" data-tag="{stretch.tag}" data-about="{stretch.about}"'
    back = f'<a class="back" href="#origin-{number}" aria-label="To where it moved from"></a>'
    return f'{back * stretch.starts_move}<span class="stop {kind}" {about}>{html}</span>'


def _origins(stretches: list[Stretch]) -> dict[int, list[Stretch]]:
    """The moves, by the start of the unmoved block that stood before them."""
    blocks = (block for stretch in stretches for _, block in stretch.blocks)
    staying = [-1, *sorted(each.source[0][0] for each in blocks if each.source and not each.moved)]
    moves = [each for each in stretches if each.starts_move]
    origins = defaultdict(list)
    for move in sorted(moves, key=lambda move: move.first.source):
        origins[staying[bisect_left(staying, move.first.source[0][0]) - 1]].append(move)
    return origins


def _origin(move: Stretch) -> str:
    old = "".join(p.text for p in move.first.pieces if p.kind not in ("inserted", "moved_to"))
    return (
        f'<a class="origin" id="origin-{move.number}" href="#change-{move.number}">'
        f"moved from here: <q>{escape(_shortened(old, _CONTEXT_WORDS, 0))}</q></a>"
    )
