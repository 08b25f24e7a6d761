"""Two versions of a document as one text, with its changes marked and the rest folded away."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from manli.report.diff_stretches import Stretch
from manli.report.markup import escape

_MARKUP = {
    "kept": "{}",
    "deleted": "<del>{}</del>",
    "inserted": "<ins>{}</ins>",
    "moved_from": '<del class="moved-from">{}</del>',
    "moved_to": '<span class="moved-to">{}</span>',
}
_SHORTEST_FOLD = 300  # Characters. Less is quicker to skip than to unfold.
_CONTEXT_WORDS = 5


class _Fragment(NamedTuple):
    paragraph: int
    html: str
    unchanged: bool = False


def redline(stretches: list[Stretch]) -> tuple[str, bool]:
    """The HTML, and whether any of it is folded. A sentence stays in view beside each change."""
    fragments = list(_fragments(stretches))
    hidden = [
        all(near.unchanged for near in fragments[max(k - 1, 0) : k + 2])
        for k in range(len(fragments))
    ]
    html: list[str] = []
    shown: list[_Fragment] = []
    for foldable, group in groupby(zip(hidden, fragments, strict=True), lambda item: item[0]):
        run = [fragment for _, fragment in group]
        if foldable and len(run) > 1 and sum(len(each.html) for each in run) >= _SHORTEST_FOLD:
            html.append(
                f'{_paragraphs(shown)}<details class="fold">'
                f"<summary>{len(run):,} unchanged sentences</summary>{_paragraphs(run)}</details>"
            )
            shown = []
        else:
            shown += run
    return "".join(html) + _paragraphs(shown), bool(html)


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


def _fragments(stretches: list[Stretch]) -> Iterator[_Fragment]:
    origins = _origins(stretches)
    yield from (_Fragment(-1, origin) for origin in origins[-1])
    for stretch in stretches:
        attributes = f' id="change-{stretch.number}" data-tag="{stretch.tag}"'
        attributes += f' data-about="{stretch.about}"'
        for k, (paragraph, block) in enumerate(stretch.blocks):
            html = "".join(_MARKUP[each.kind].format(escape(each.text)) for each in block.pieces)
            if block.heading:
                html = f'<b role="heading" aria-level="2">{html}</b>'
            if stretch.number:
                role = f'class="stop {stretch.kind}"{attributes}'
                rest = f'class="{stretch.kind}" data-continues="{stretch.number}"'
                html = f"<span {rest if k else role}>{html}</span>"
            yield _Fragment(paragraph, html, unchanged=not stretch.number)
            if block.source:
                yield from (_Fragment(paragraph, each) for each in origins[block.source[0][0]])


def _origins(stretches: list[Stretch]) -> dict[int, list[str]]:
    """A note for the old place of each move, by the start of the unmoved block before it."""
    blocks = (block for stretch in stretches for _, block in stretch.blocks)
    staying = [-1, *sorted(each.source[0][0] for each in blocks if each.source and not each.moved)]
    moves = [each for each in stretches if each.first.moved and not each.continues_move]
    origins = defaultdict(list)
    for move in sorted(moves, key=lambda move: move.first.source):
        before = staying[bisect_left(staying, move.first.source[0][0]) - 1]
        old = "".join(p.text for p in move.first.pieces if p.kind not in ("inserted", "moved_to"))
        origins[before].append(
            f'<a class="origin" href="#change-{move.number}">moved from here:'
            f" <q>{escape(_shortened(old, _CONTEXT_WORDS, 0))}</q></a>"
        )
    return origins


def _paragraphs(fragments: Iterable[_Fragment]) -> str:
    return "".join(
        f'<p dir="auto">{" ".join(fragment.html for fragment in group)}</p>\n'
        for _, group in groupby(fragments, lambda fragment: fragment.paragraph)
    )
