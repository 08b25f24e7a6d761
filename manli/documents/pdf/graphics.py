"""What a page draws besides letters: rules, pictures, drawings and the areas of links."""

from collections.abc import Callable, Iterator
from ctypes import c_float, c_int, c_uint, create_string_buffer
from itertools import pairwise, permutations
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from manli.documents.attachments import attachment
from manli.documents.marks import TICKED, UNTICKED
from manli.documents.pdf.page import Box, Line, Page, Run

Upright = Callable[[float, float], tuple[float, float]]
"""From the file's coordinates to those of the page as it is read."""

_THICKEST_RULE = 3.2
_MOST_BOX_SIDES = 400
_WHITE = (255, 255, 255)


class Graphics:
    def __init__(self, source: pdfium.PdfPage, upright: Upright) -> None:
        self._upright = upright
        self.rules: list[Box] = []
        self._shapes: list[tuple[Box, tuple[int, ...]]] = []
        self._images: list[tuple[Box, bytes]] = []
        count = raw.FPDFPage_CountObjects(source)
        self._read((raw.FPDFPage_GetObject(source, k) for k in range(count)), pdfium.PdfMatrix())
        self.links = list(self._links(source))

    def add_boxes(self, page: Page) -> None:
        """A small square beside words is a check box, and ticked if anything is drawn in it."""
        short = {rule for rule in self.rules if 5 < rule.right - rule.left < 20}
        if len(short) > _MOST_BOX_SIDES:
            return
        for top, bottom in permutations(sorted(short), 2):
            side = top.right - top.left
            if abs(bottom.left - top.left) + abs(bottom.top - top.top - side) > 1.5:
                continue
            box = Box(top.left - 2, top.top - 2, top.right + 2, bottom.bottom + 2)
            level = [line for line in page.lines if box.top < line.y - line.size / 3 < box.bottom]
            if not level or any(line.left < top.right and line.right > top.left for line in level):
                continue
            inside = [s for s in self._shapes if box.holds(*s[0][:2]) and box.holds(*s[0][2:])]
            self._shapes = [shape for shape in self._shapes if shape not in inside]
            sign = TICKED if inside else UNTICKED
            if following := [line for line in level if 0 < line.left - top.left < 4 * side]:
                following[0].runs.insert(0, Run(f"{sign} "))
                following[0].left = top.left
            else:
                place = top.left, top.right, level[0].y, level[0].size, level[0].order
                page.lines.append(Line([Run(sign)], *place))

    def add_pictures(self, page: Page, number: int) -> None:
        """A shape with words on it is only their background, as are the cells beside it."""
        for box, data in self._images:
            page.pictures.append((box, attachment("picture", f"page {number}", data)))
        shaded = {box[1::2] for box, _ in self._shapes if _is_behind(box, page.lines)}
        shapes = [shape for shape in self._shapes if shape[0][1::2] not in shaded]
        groups: list[list[tuple[Box, tuple[int, ...]]]] = []
        bottom = float("-inf")
        for shape in sorted(shapes, key=lambda shape: round(shape[0].top)):
            if shape[0].top > bottom + 20:
                groups.append([])
            groups[-1].append(shape)
            bottom = max(bottom, shape[0].bottom)
        for group in groups:
            sizes = [(round(b.right - b.left), round(b.bottom - b.top), look) for b, look in group]
            drawing = attachment("drawing", f"page {number}", repr(sorted(sizes)).encode())
            page.pictures.append((group[0][0], drawing))

    def _read(self, objects: Iterator[Any], outer: pdfium.PdfMatrix) -> None:
        for drawn in objects:
            if (kind := raw.FPDFPageObj_GetType(drawn)) == raw.FPDF_PAGEOBJ_TEXT:
                continue
            raw.FPDFPageObj_GetMatrix(drawn, own := raw.FS_MATRIX())
            matrix = pdfium.PdfMatrix.from_raw(own).multiply(outer)
            if kind == raw.FPDF_PAGEOBJ_FORM:
                count = raw.FPDFFormObj_CountObjects(drawn)
                self._read((raw.FPDFFormObj_GetObject(drawn, k) for k in range(count)), matrix)
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                self._path(drawn, matrix)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                data = create_string_buffer(raw.FPDFImageObj_GetImageDataRaw(drawn, None, 0))
                raw.FPDFImageObj_GetImageDataRaw(drawn, data, len(data))
                corners = [self._upright(*matrix.on_point(k, k)) for k in (0, 1)]
                self._images.append((_box_round(corners), data.raw))

    def _path(self, path: Any, matrix: pdfium.PdfMatrix) -> None:
        strokes: list[list[tuple[float, float]]] = []
        x, y = c_float(), c_float()
        for k in range(raw.FPDFPath_CountSegments(path)):
            segment = raw.FPDFPath_GetPathSegment(path, k)
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            if not strokes or raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
                strokes.append([])
            strokes[-1].append(self._upright(*matrix.on_point(x.value, y.value)))
        raw.FPDFPath_GetDrawMode(path, filled := c_int(), outlined := c_int())
        colour = [c_uint() for _ in range(4)]
        raw.FPDFPageObj_GetFillColor(path, *colour)
        fill = tuple(part.value for part in colour[:3]) if filled.value else _WHITE
        for points in strokes:
            sides = [_box_round(list(side)) for side in pairwise(points)]
            if _is_rule(box := _box_round(points)):
                self.rules.append(box)
            elif outlined.value and len(sides) <= 5 and all(map(_is_rule, sides)):
                self.rules += sides
                self._shapes += [(box, fill)] * (fill != _WHITE)
            elif outlined.value or fill != _WHITE:
                heights = (round(y - box.top) for _, y in points)
                self._shapes.append((box, (*fill, *heights)))

    def _links(self, source: pdfium.PdfPage) -> Iterator[tuple[Box, str]]:
        position, link = c_int(), raw.FPDF_LINK()
        while raw.FPDFLink_Enumerate(source, position, link):
            action = raw.FPDFLink_GetAction(link)
            if action and (size := raw.FPDFAction_GetURIPath(source.pdf, action, None, 0)):
                address = create_string_buffer(size)
                raw.FPDFAction_GetURIPath(source.pdf, action, address, size)
                raw.FPDFLink_GetAnnotRect(link, area := raw.FS_RECTF())
                corners = [
                    self._upright(area.left, area.top),
                    self._upright(area.right, area.bottom),
                ]
                yield _box_round(corners), address.value.decode(errors="replace")


def _box_round(points: list[tuple[float, float]]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def _is_rule(box: Box) -> bool:
    return min(box.right - box.left, box.bottom - box.top) <= _THICKEST_RULE


def _is_behind(box: Box, lines: list[Line]) -> bool:
    return any(box.holds((line.left + line.right) / 2, line.y - line.size / 3) for line in lines)
