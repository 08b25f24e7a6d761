// The views of one aligned pair, built on demand from its card's `data-pair`.

const SIDES = ["source", "target"];
const CELL = 20;
const LONGEST_LABEL = 14;
const pairs = new WeakMap();

const svg = (name, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
const percent = (share) => (share === null ? "" : `${Math.round(100 * share)}%`);
const signed = (value) => (value === null ? "∞" : `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`);
const clip = (text, most) => ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);
const phraseOf = (edit, side) => edit.nodes[side].map((node) => node.textContent).join(" … ");

function pairOf(card) {
  if (!pairs.has(card)) {
    const pair = { missed: [], wrong: [], possible: [], shades: [], ...JSON.parse(card.dataset.pair) };
    pair.edits = pair.edits.map(([type, source, target, score, confidence, notes, topics, features]) => (
      { type, source, target, score, confidence, notes, topics, features, nodes: { source: [], target: [] } }
    ));
    for (const side of SIDES) {
      pair[side] = all(`.${side} .t`, card);
      for (const node of all(`.${side} [data-edit]`, card)) pair.edits[node.dataset.edit].nodes[side].push(node);
    }
    pairs.set(card, pair);
  }
  return pairs.get(card);
}

function describe(edit) {
  const phrases = SIDES.filter((side) => edit.nodes[side].length).map((side) => `“${clip(phraseOf(edit, side), 40)}”`);
  const confidence = edit.confidence === null ? [] : [`confidence ${percent(edit.confidence)}`];
  return [`${edit.type} ${phrases.join(" → ")}`, ...edit.notes, ...confidence, `score ${signed(edit.score)}`].join(" · ");
}

function barChart(parts, attributes) {
  const largest = Math.max(...parts.map(([, value]) => Math.abs(value)), 1e-9);
  return html("table", attributes, parts.map(([name, value]) => {
    const length = html("span", { class: value < 0 ? "length against" : "length" });
    length.style.width = `${(100 * Math.abs(value)) / largest}%`;
    return html("tr", {}, html("td", {}, name), html("td", {}, signed(value)), html("td", {}, length));
  }));
}

function reasonsView(edit) {
  if (!edit.features.length) {
    return html("p", { class: "note" }, "Write the page with --explain to see the reasons for this score.");
  }
  const features = barChart(edit.features, { "aria-label": "Each feature’s part of the score" });
  return [
    barChart(edit.topics, { class: "topics", "aria-label": "The main reasons for the score" }),
    html("details", {}, html("summary", {}, `All features (${edit.features.length})`), features),
  ];
}

function editsView(pair) {
  const explained = pair.edits.some((edit) => edit.topics.length);
  const names = ["edit", "source", "target", "confidence", "score", ...(explained ? ["main reasons"] : [])];
  const rows = pair.edits.map((edit) => {
    const reasons = edit.topics.slice(0, 2).map(([name, value]) => `${name} ${signed(value)}`);
    const kind = [edit.type, html("span", { class: "note" }, edit.notes.map((note) => ` · ${note}`))];
    const phrases = SIDES.map((side) => phraseOf(edit, side));
    const cells = [kind, ...phrases, percent(edit.confidence), signed(edit.score), reasons.join("; ")];
    return html("tr", {}, names.map((_, column) => html("td", {}, cells[column])));
  });
  return html("table", {}, html("tr", {}, names.map((name) => html("th", { scope: "col" }, name))), rows);
}

// Source tokens run across and target tokens down. Only cells with something in them are drawn.
function matrixMarks(pair) {
  const box = (kind, [left, right], [top, bottom], inset, more) => svg("rect", {
    class: kind, x: left * CELL + inset, y: top * CELL + inset,
    width: (right - left) * CELL - 2 * inset, height: (bottom - top) * CELL - 2 * inset, ...more,
  });
  const dot = (kind, r) => ([i, j]) => svg("circle", { class: kind, cx: (i + 0.5) * CELL, cy: (j + 0.5) * CELL, r });
  const boxes = ({ type, source, target }) => source.flatMap((across) => target.map((down) => box(type, across, down, 2.5, { rx: 3 })));
  return [
    pair.shades.map(([i, j, p]) => box("shade", [i, i + 1], [j, j + 1], 0, { opacity: 0.35 * p })),
    pair.edits.flatMap(boxes),
    pair.possible.map(dot("possible", 2)),
    pair.missed.map(dot("missed", 5)),
    pair.wrong.map(dot("backing", 6.5)),
    pair.wrong.map(([i, j]) => svg("path", { class: "wrong", d: `M${i * CELL + 6} ${j * CELL + 6}l8 8m0-8l-8 8` })),
  ].flat();
}

// The labels are pictures of their own, so that they can stay put while the cells scroll.
function matrixView(pair) {
  const [across, down] = SIDES.map((side) => pair[side].map((node) => clip(node.textContent, LONGEST_LABEL)));
  const room = (words) => 8.5 * words.reduce((most, word) => Math.max(most, word.length), 1) + 12;
  const [left, top, width, height] = [room(down), 0.87 * room(across) + 4, across.length * CELL, down.length * CELL];
  const columns = across.map((word, i) => svg("text", { transform: `translate(${(i + 0.6) * CELL} ${top - 5}) rotate(-60)` }, word));
  const rows = down.map((word, j) => svg("text", { x: left - 6, y: (j + 0.7) * CELL, "text-anchor": "end" }, word));
  const lines = across.map((_, i) => `M${i * CELL} 0v${height}`).join("") + down.map((_, j) => `M0 ${j * CELL}h${width}`).join("");
  const grid = svg("path", { class: "grid", d: `${lines}M${width} 0v${height}H0` });
  const cross = svg("path", { class: "cross" });
  const about = { role: "img", "aria-label": "Matrix of links. The Edits view lists them as text." };
  const cells = svg("svg", { width: width + 1, height: height + 1, ...about }, cross, grid, matrixMarks(pair));
  const point = (event) => {
    const frame = cells.getBoundingClientRect();
    const [i, j] = [event.clientX - frame.left, event.clientY - frame.top].map((pixels) => Math.floor(pixels / CELL));
    const inside = event.type === "mousemove" && columns[i] && rows[j];
    markOnly("crossed", inside ? [columns[i], rows[j]] : []);
    cross.setAttribute("d", inside ? `M${i * CELL} 0h${CELL}v${height}h-${CELL}zM0 ${j * CELL}h${width}v${CELL}H0z` : "");
  };
  cells.addEventListener("mousemove", point);
  cells.addEventListener("mouseleave", point);
  const keys = [
    "filled: EQ", "outlined: SUB", pair.missed.length && "○ missed", pair.wrong.length && "× wrong",
    pair.possible.length && "• possible", pair.shades.length && "shading: the link scorer’s probability",
  ];
  return [
    html("p", { class: "note" }, keys.filter(Boolean).join("  ·  ")),
    html(
      "div",
      { class: "sheet" },
      html("div", { class: "corner" }),
      svg("svg", { class: "across", width: width + top / 2, height: top }, columns),
      svg("svg", { class: "down", width: left, height: height + 1 }, rows),
      cells,
    ),
  ];
}
