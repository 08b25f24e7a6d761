"""The page of ``manli diff``: a list of the changes of meaning, and the whole redline."""

from __future__ import annotations

from collections.abc import Iterable
from typing import IO, TYPE_CHECKING

from manli.report.diff_redline import excerpt, redline
from manli.report.diff_stretches import Stretch, stretches_of
from manli.report.frame import STEP_BUTTONS, Frame
from manli.report.markup import escape

if TYPE_CHECKING:
    from manli.differences.blocks import Block, Diff, Uncompared

_FRAME = Frame(
    styles=("diff.css",),
    scripts=("diff.js",),
    help="Go from change to change.",
    keys="<kbd>n</kbd> next, <kbd>p</kbd> previous; with <kbd>Shift</kbd>, only those of meaning.",
    buttons=STEP_BUTTONS,
)
_LEGEND = (
    '<span class="key"><del>taken out</del></span><span class="key"><ins>put in</ins></span>'
    '<span class="key"><del class="moved-from">moved from here</del></span>'
    '<span class="key"><span class="moved-to">moved to here</span></span>'
)
_UNFOLD = '<button id="unfold" aria-expanded="false">Show unchanged text</button>'
_OF_MEANING = ("changed", "deleted", "added")


def write_diff_page(
    diff: Diff,
    stream: IO[str],
    *,
    old_name: str = "old",
    new_name: str = "new",
    explain: bool = False,
) -> None:
    """Write the page to a UTF-8 text stream. `explain` adds what accounts for each edit."""

    def remarks(block: Block) -> list[str]:
        if block.only_renumbered:
            return []
        return [*block.notes, *(diff.explained(block) if explain else ())]

    stretches = stretches_of(diff)
    changes = [stretch for stretch in stretches if stretch.number]
    text, has_folds = redline(stretches, remarks)
    counts = [f"<b>{count:,}</b> {kind}" for kind, count in diff.counts().items() if count]
    counts += [f"<b>{len(diff.uncompared):,}</b> not compared"] * bool(diff.uncompared)
    facts = counts or ["<b>No changes</b>, but perhaps in white space"]
    title = f"{old_name} → {new_name}"
    stream.write(_FRAME.opening(title, facts, _UNFOLD * has_folds, _LEGEND * bool(changes)))
    stream.write(f'{_contents(changes, diff.uncompared)}<div id="redline">{text}</div>\n')
    stream.write(_FRAME.closing())


def _contents(changes: list[Stretch], uncompared: tuple[Uncompared, ...]) -> str:
    if not changes and not uncompared:
        return ""
    # A changed sentence is easier to overlook than one that came or went.
    of_meaning = [each for kind in _OF_MEANING for each in changes if each.kind == kind]
    others = [each for each in changes if each.kind not in _OF_MEANING]
    html = f"<h2>Changes of meaning ({len(of_meaning):,})</h2>"
    html += _entries(of_meaning) if of_meaning else '<p class="note">None was found.</p>'
    if uncompared:
        parts = "".join(f"<li>{escape(part)}</li>" for part in uncompared)
        html += f"<h2>Different, but not compared ({len(uncompared):,})</h2>"
        html += f'<ul id="uncompared">{parts}</ul>'
    if others:
        html += (
            f"<details{'' if of_meaning else ' open'}>"
            f"<summary>Reworded or moved ({len(others):,})</summary>{_entries(others)}</details>"
        )
    return f'<nav aria-label="Changes">{html}</nav>'


def _entries(changes: Iterable[Stretch]) -> str:
    items = "".join(
        f'<li><a class="{each.kind}" href="#change-{each.number}">'
        f'<span class="why">{each.about}</span>{_place(each)}{excerpt(each)}</a></li>'
        for each in changes
    )
    return f"<ol>{items}</ol>"


def _place(change: Stretch) -> str:
    place = change.first.place
    if len(change.blocks) > 1:
        last = change.blocks[-1][1].place
        place = place._replace(column=place.column if place.column == last.column else None)
    return f'<span class="place">{escape(place)}</span>' if str(place) else ""
