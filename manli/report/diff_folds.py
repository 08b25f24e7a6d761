"""Folding away the long stretches of a redline in which nothing changed."""

from itertools import groupby

from manli.report.diff_structure import Fragment, Writer, up_to

_SHORTEST_FOLD = 300  # Characters. Less is quicker to skip than to unfold.
_MOST_HEADINGS = 8


def folded(fragments: list[Fragment]) -> tuple[str, bool]:
    """The HTML, and whether any of it is folded."""
    writer, has_folds = Writer(), False
    in_view = _in_view(fragments)
    changed_tables = {up_to("table", each.layout) for each in fragments if not each.unchanged}

    def kind(k: int) -> tuple[bool, tuple]:
        table = up_to("table", fragments[k].layout)
        return (True, ()) if in_view[k] else (False, table if table in changed_tables else ())

    shown: list[Fragment] = []
    for (is_shown, table), group in groupby(range(len(fragments)), kind):
        run = [fragments[k] for k in group]
        if is_shown or len(run) < 2 or sum(len(each.html) for each in run) < _SHORTEST_FOLD:
            shown += run
            continue
        writer.add(shown)
        shown, has_folds = [], True
        if table:
            _fold_rows(writer, run)
        else:
            summary, inner = _summary(run), Writer().add(run).html()
            writer.put(f'<details class="fold"><summary>{summary}</summary>{inner}</details>')
    return writer.add(shown).html(), has_folds


def _fold_rows(writer: Writer, run: list[Fragment]) -> None:
    """Rows cannot stand in a ``details``, so the style sheet hides them while it is closed."""
    *table, row = up_to("row", run[0].layout)
    count = len({up_to("row", each.layout) for each in run})
    writer.put(
        f'<tbody class="folded"><tr><td colspan="{row.columns[1]}"><details class="fold">'
        f"<summary>{count:,} unchanged row{'s' * (count > 1)}</summary></details></td></tr>",
        table,
    )
    writer.add(run).put("</tbody>", table)


def _in_view(fragments: list[Fragment]) -> list[bool]:
    """Each change with a sentence on either side, its headings, its row and its table's head."""
    shown = [
        not all(near.unchanged for near in fragments[max(k - 1, 0) : k + 2])
        for k in range(len(fragments))
    ]
    level, paragraph = 0, None
    for k, fragment in reversed(list(enumerate(fragments))):
        if not fragment.unchanged:
            level = fragment.layout.level or 100
        elif 0 < fragment.layout.level < level or fragment.paragraph == paragraph:
            shown[k], level, paragraph = True, fragment.layout.level, fragment.paragraph
    rows = [up_to("row", fragment.layout) for fragment in fragments]
    open_rows = {row for row, is_shown in zip(rows, shown, strict=True) if row and is_shown}
    open_tables = {row[:-1] for row in open_rows}
    for k, (fragment, row) in enumerate(zip(fragments, rows, strict=True)):
        is_head = any(box.header for box in fragment.layout.boxes)
        shown[k] |= row in open_rows or (is_head and row[:-1] in open_tables)
    return shown


def _summary(run: list[Fragment]) -> str:
    renumbered = sum(each.renumbered for each in run)
    words = f"{len(run):,} unchanged sentences" + f", {renumbered:,} renumbered" * bool(renumbered)
    paragraphs = groupby((each for each in run if each.layout.level), lambda each: each.paragraph)
    headings = [" ".join(each.html for each in group) for _, group in paragraphs]
    if len(headings) > _MOST_HEADINGS:
        headings[_MOST_HEADINGS - 2 : -1] = ["…"]
    return words + "".join(f' · <b class="inside">{heading}</b>' for heading in headings)
