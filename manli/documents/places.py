"""The leaves of a tree, each with its headings, its row and column, its record and so on."""

import re

from manli.documents.sentences import sentence_spans
from manli.documents.tree import Leaf, Node, Place

_LONGEST = 300
"""Characters of any one text in a place, which is repeated for each leaf that stands there."""
_POINTS_AHEAD = re.compile(r"[^.!?]$|^Table\b|\b(?:follow(?:s|ing)|below|these)\b", re.IGNORECASE)
_NAME_KEY = re.compile(r"(?:(?:full|display)[ _-]?)?name|title|label", re.IGNORECASE)
_PART_NAME_KEY = re.compile(r".*(?:[ _-](?:[Nn]ame|[Tt]itle)|[a-z](?:Name|Title))")
_ID_KEY = re.compile(r"(?i:(?:.*[ _-])?(?:id|key|code|number|year|date))|.*[a-z]I[dD]")
_LONGEST_NAME = 80
_NO_NAME = frozenset({"true", "false", "null", "none"})


def leaves_of(root: Node, prose: str) -> tuple[Leaf, ...]:
    finder = _Finder(prose)
    finder.visit(root, Place(), ())
    return tuple(finder.leaves)


class _Finder:
    def __init__(self, prose: str) -> None:
        self._prose = prose
        self.leaves: list[Leaf] = []

    def visit(self, node: Node, place: Place, parents: tuple[Node, ...]) -> None:
        if node.kind == "turn":
            place = place._replace(speaker=node.label)
        elif node.kind in ("value", "record", "list") and node.label:
            place = place._replace(path=(*place.path, node.label))
        if node.kind == "record" and (name := self._name(node)):
            place = place._replace(records=(*place.records, name))
        if node.own[0] < node.own[1]:
            self.leaves.append(Leaf(node, place, parents))
            if node.children and (node.kind == "item" or node.children[0].kind == "list"):
                place = place._replace(introduction=(*place.introduction, self._words(node)))
        if node.kind == "table":
            self._visit_table(node, place, (*parents, node))
        elif node.children:
            self._visit_blocks(node.children, place, (*parents, node))

    def _visit_blocks(
        self, blocks: tuple[Node, ...], outer: Place, parents: tuple[Node, ...]
    ) -> None:
        headings: list[Node] = []

        def under_headings() -> Place:
            return outer._replace(headings=(*outer.headings, *map(self._words, headings)))

        place = outer
        for k, block in enumerate(blocks):
            if block.kind == "heading":
                headings = [heading for heading in headings if heading.level < block.level]
                self.visit(block, under_headings(), parents)
                headings.append(block)
                place = under_headings()
            elif block.kind == "note":
                self.visit(block, outer, parents)
            elif k and (opening := self._introduction(blocks[k - 1], block)):
                introduced = place._replace(introduction=(*place.introduction, opening))
                self.visit(block, introduced, parents)
            else:
                self.visit(block, place, parents)

    def _introduction(self, before: Node, block: Node) -> str:
        if block.kind not in ("list", "table", "record") or before.kind != "paragraph":
            return ""
        tail = self._prose[max(before.own[0], before.own[1] - _LONGEST) : before.own[1]]
        last = " ".join(tail[slice(*sentence_spans(tail)[-1])].split()) if tail else ""
        return last if _POINTS_AHEAD.search(last) else ""

    def _visit_table(self, table: Node, outer: Place, parents: tuple[Node, ...]) -> None:
        columns: dict[int, list[str]] = {}
        heading, group, was_header = "", "", False
        for row in table.children:
            if row.header and not was_header:
                columns = {}
            was_header = row.header
            words = [self._words(cell) for cell in row.children]
            # A first column of serial numbers says little without the next.
            naming = 2 if len(words) > 2 and re.fullmatch(r"\d{1,3}\.?", words[0]) else 1
            if row.children and row.children[0].columns[0] == 0:
                heading = "" if row.header else " ".join(filter(None, words[:naming]))
                group = heading
            else:
                # The first column is merged with the row above.
                heading = " ".join(filter(None, [group, *words[:1]])) if heading else ""
            for k, cell in enumerate(row.children):
                column = " ".join(columns.get(cell.columns[0], ()))
                place = outer._replace(row=heading if cell.columns[0] else "", column=column)
                self.visit(cell, place, (*parents, row))
                if row.header and words[k]:
                    for covered in range(*cell.columns):
                        columns[covered] = [*columns.get(covered, ())[-2:], words[k]]

    def _name(self, record: Node) -> str:
        """What a person would call it. One that stands under a key is mostly named by that."""
        values = [(v.label, self._words(v)) for v in record.children if v.kind == "value"]
        values = [
            (key, words)
            for key, words in values
            if len(words) <= _LONGEST_NAME and words.lower() not in _NO_NAME
            if any(map(str.isalnum, words))
        ]
        names = [words for key, words in values if _NAME_KEY.fullmatch(key)]
        if names or record.label:
            return names[0] if names else ""
        if parts := [words for key, words in values if _PART_NAME_KEY.fullmatch(key)]:
            personal = [
                w for key, w in values if re.match("(?i)(first|last|given|family).?name", key)
            ]
            return " ".join(personal) or parts[0]
        texts = (words for _, words in values if any(map(str.isalpha, words)))
        ids = (words for key, words in values if _ID_KEY.fullmatch(key))
        return next((w for w in texts if len(w.split()) <= 6), "") or next(ids, "")

    def _words(self, node: Node) -> str:
        start, end = node.own if node.own[0] < node.own[1] else node.span
        return " ".join(self._prose[start : min(end, start + _LONGEST)].split())
