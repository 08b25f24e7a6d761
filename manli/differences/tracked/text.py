"""Finding a range of the new version's prose among the runs of its Word file."""

from bisect import bisect_left, bisect_right
from copy import deepcopy
from typing import NamedTuple

from manli.differences.tracked.xml import element, set_text
from manli.documents.word.names import Element, M, W, child
from manli.text import Span

_DRAWINGS = tuple(W + name for name in ("drawing", "pict", "object"))


class Whole(NamedTuple):
    """A link, a field, a check box or an equation. Its `core` cannot be changed in part."""

    span: Span
    core: Span
    elements: list[Element]


class Text:
    def __init__(self, sources: list[tuple[int, int, Element]]) -> None:
        real = [each for each in sources if each[2] is not None and each[0] < each[1]]
        self.drawn = [each for each in real if each[2].tag in _DRAWINGS]
        """The words of diagrams, where Word tracks no changes."""
        self._sources = [each for each in real if each[2].tag not in _DRAWINGS]
        self.wholes = self._find_wholes()
        self._starting = {whole.span[0]: whole for whole in self.wholes}
        self._ending = {whole.span[1]: whole for whole in self.wholes}

    def runs(self, start: int, end: int) -> list[Element]:
        """Those that hold just this range. They are split to make it so."""
        first = self._cut(start)
        found = []
        for at, _, source in self._sources[first : self._cut(end)]:
            whole = self._starting.get(at)
            covered = whole and whole.span[1] <= end
            found += runs_in(whole.elements if whole and covered else _elements(source))
        return list(dict.fromkeys(found))

    def place(self, made: Element, at: int, within: Span, *, before: bool) -> Element:
        """Put an element at a place in a leaf: `before` the next run, or else after the last.

        It gives that run, or None if the leaf has none.
        """
        k = self._cut(at)
        has_next = k < len(self._sources) and self._sources[k][0] < within[1]
        has_last = k > 0 and self._sources[k - 1][1] > within[0]
        if has_next and (before or not has_last):
            start, _, source = self._sources[k]
            whole = self._starting.get(start)
            beside = _elements(source)[0]
            (whole.elements[0] if whole else beside).addprevious(made)
        elif has_last:
            _, end, source = self._sources[k - 1]
            whole = self._ending.get(end)
            beside = _elements(source)[-1]
            (whole.elements[-1] if whole else beside).addnext(made)
        else:
            return None
        return beside

    def drawing_at(self, at: int) -> Element:
        k = bisect_right(self.drawn, at, key=lambda source: source[0]) - 1
        return self.drawn[k][2] if k >= 0 and at <= self.drawn[k][1] else None

    def _cut(self, at: int) -> int:
        """The first source from here on."""
        k = bisect_left(self._sources, at, key=lambda source: source[0])
        if k and at < self._sources[k - 1][1]:
            start, end, source = self._sources[k - 1]
            if source.tag == f"{W}t" and len(source.text) == end - start:
                source.addnext(rest := set_text(element("t"), source.text[at - start :]))
                set_text(source, source.text[: at - start])
                self._sources[k - 1 : k] = (start, at, source), (at, end, rest)
        return k

    def _find_wholes(self) -> list[Whole]:
        spans: dict[Element, Span] = {}
        cores: dict[Element, Span | None] = {}
        for start, end, source in self._sources:
            spans[source] = spans.get(source, (start, end))[0], end
            if source.tag != f"{W}t":
                cores[source] = spans[source]
            elif (link := source.getparent().getparent()).tag == f"{W}hyperlink":
                # Unless its address follows, its words are the address.
                cores.setdefault(link, None)
        wholes = []
        for source, core in cores.items():
            if source.tag not in (f"{W}tab", f"{W}br"):
                elements = _elements(source)
                held = [spans[each] for part in elements for each in part.iter() if each in spans]
                span = min(held)[0], max(end for _, end in held)
                wholes.append(Whole(span, core or span, elements))
        return sorted(wholes, key=lambda whole: whole.span)


def runs_in(elements: list[Element]) -> list[Element]:
    """Without pictures, and without the runs of their text boxes."""
    found = []
    for each in elements:
        if each.tag not in (f"{W}r", f"{M}r"):
            found += runs_in(list(each))
        elif next(each.iter(*_DRAWINGS), None) is None:
            found.append(each)
    return found


def _elements(source: Element) -> list[Element]:
    """What stands for it in its paragraph: a run of its own, the runs of its field, or itself."""
    if source.getparent().tag != f"{W}r":
        return [source]
    found = [_own_run(source)]
    if source.tag == f"{W}fldChar":
        depth = 1
        for sibling in found[0].itersiblings():
            found.append(sibling)
            steps = [each.get(f"{W}fldCharType") for each in sibling.iter(f"{W}fldChar")]
            if (depth := depth + steps.count("begin") - steps.count("end")) <= 0:
                break
    return found


def _own_run(source: Element) -> Element:
    run = source.getparent()
    settings = child(run, "rPr")
    content = [each for each in run if each is not settings]
    k = content.index(source)
    if content[:k]:
        run.addprevious(element("r", deepcopy(settings), *content[:k]))
    if content[k + 1 :]:
        run.addnext(element("r", deepcopy(settings), *content[k + 1 :]))
    return run
