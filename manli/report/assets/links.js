// Drawing links, for the page of alignments and for the editor: curves between words, and a matrix.

const SIDES = ["source", "target"];
const CELL = 20;
const LONGEST_LABEL = 14;

const svg = (name, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
const percent = (share) => (share === null ? "" : `${Math.round(100 * share)}%`);
const clip = (text, most) => ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);

function curve(from, to, frame, sideBySide) {
  const [x1, x2] = [from, to].map((box) => box.left + box.width / 2 - frame.left);
  const [y1, y2] = [from.bottom - frame.top, (sideBySide ? to.bottom : to.top) - frame.top];
  // Across, it hangs below the line: through the words it would seem to strike them out.
  if (sideBySide) return `M${x1} ${y1}C${x1} ${y1 + 7} ${x2} ${y2 + 7} ${x2} ${y2}`;
  return `M${x1} ${y1}C${x1} ${y2} ${x2} ${y1} ${x2} ${y2}`;
}

// The path that joins each [source node, target node] of a pair's `.texts`.
function curves(texts, couples) {
  const frame = texts.getBoundingClientRect();
  const [source, target] = all("p", texts).map((text) => text.getBoundingClientRect());
  return couples.map(([start, end]) => (
    curve([...start.getClientRects()].at(-1), end.getClientRects()[0], frame, source.right <= target.left)
  )).join("");
}

// Marks for a matrix: a box over a range of source tokens and one of target tokens, or a dot on a link.
const cellBox = (kind, [left, right], [top, bottom], inset, more) => svg("rect", {
  class: kind, x: left * CELL + inset, y: top * CELL + inset,
  width: (right - left) * CELL - 2 * inset, height: (bottom - top) * CELL - 2 * inset, ...more,
});
const cellDot = (kind, [i, j], r) => svg("circle", { class: kind, cx: (i + 0.5) * CELL, cy: (j + 0.5) * CELL, r });

// Source words run across and target words down. The labels are pictures of their own, so that they
// can stay put while the cells scroll. `cellAt` gives the link under a pointer, or null. `cross`
// lights a list of source tokens and one of target tokens.
function matrixSheet(words, marks, zoom = 1) {
  const [across, down] = words.map((side) => side.map((word) => clip(word, LONGEST_LABEL)));
  // From U+2E80 on, most characters are as wide as they are high.
  const size = (word) => word.length + (word.match(/[\u2e80-\uffff]/g)?.length ?? 0) / 2;
  const room = (labels) => 8.5 * labels.reduce((most, word) => Math.max(most, size(word)), 1) + 12;
  const [left, top, width, height] = [room(down), 0.87 * room(across) + 4, across.length * CELL, down.length * CELL];
  const columns = across.map((word, i) => svg("text", { transform: `translate(${(i + 0.6) * CELL} ${top - 5}) rotate(-60)` }, word));
  const rows = down.map((word, j) => svg("text", { x: left - 6, y: (j + 0.7) * CELL, "text-anchor": "end" }, word));
  const lines = across.map((_, i) => `M${i * CELL} 0v${height}`).join("") + down.map((_, j) => `M0 ${j * CELL}h${width}`).join("");
  const picture = (name, w, h, ...parts) => svg("svg", { class: name, width: w * zoom, height: h * zoom, viewBox: `0 0 ${w} ${h}` }, ...parts);
  const bands = svg("path", { class: "cross" });
  const cells = picture("cells", width + 1, height + 1, bands, svg("path", { class: "grid", d: `${lines}M${width} 0v${height}H0` }), marks);
  const labels = [picture("across", width + top / 2, top, columns), picture("down", left, height + 1, rows)];
  let crossed = [];
  return {
    sheet: html("div", { class: "sheet" }, html("div", { class: "corner" }), labels, cells),
    cells,
    cellAt({ clientX, clientY }) {
      const frame = cells.getBoundingClientRect();
      const [i, j] = [clientX - frame.left, clientY - frame.top].map((pixels) => Math.floor(pixels / zoom / CELL));
      return columns[i] && rows[j] ? [i, j] : null;
    },
    cross(sources, targets) {
      for (const label of crossed) label.classList.remove("crossed");
      crossed = [...sources.map((i) => columns[i]), ...targets.map((j) => rows[j])];
      for (const label of crossed) label.classList.add("crossed");
      bands.setAttribute("d", [
        ...sources.map((i) => `M${i * CELL} 0h${CELL}v${height}h-${CELL}z`),
        ...targets.map((j) => `M0 ${j * CELL}h${width}v${CELL}H0z`),
      ].join(""));
    },
  };
}
