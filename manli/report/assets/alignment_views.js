// The views of one aligned pair, built on demand from its card's `data-pair`.

const MEANINGS = { EQ: "same word", SUB: "reworded", DEL: "left out", INS: "added" };
const pairs = new WeakMap();

const signed = (value) => (value === null ? "∞" : `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`);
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

// Each phrase is isolated, or two that run from right to left would change places.
function describe(edit) {
  const sides = SIDES.filter((side) => edit.nodes[side].length);
  const phrases = sides.flatMap((side, k) => [k ? " → “" : " “", html("bdi", {}, clip(phraseOf(edit, side), 40)), "”"]);
  const confidence = edit.confidence === null ? [] : [`confidence ${percent(edit.confidence)}`];
  return [`${MEANINGS[edit.type]}:`, ...phrases, ["", ...edit.notes, ...confidence, `score ${signed(edit.score)}`].join(" · ")];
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
    const phrases = SIDES.map((side) => html("bdi", {}, phraseOf(edit, side)));
    const cells = [kind, ...phrases, percent(edit.confidence), signed(edit.score), reasons.join("; ")];
    return html("tr", {}, names.map((_, column) => html("td", {}, cells[column])));
  });
  return [
    html("p", { class: "note" }, Object.entries(MEANINGS).map((entry) => entry.join(": ")).join("  ·  ")),
    html("table", {}, html("tr", {}, names.map((name) => html("th", { scope: "col" }, name))), rows),
  ];
}

// Only cells with something in them are drawn.
function matrixMarks(pair) {
  const boxes = ({ type, source, target }) => source.flatMap((across) => target.map((down) => cellBox(type, across, down, 2.5, { rx: 3 })));
  return [
    pair.shades.map(([i, j, p]) => cellBox("shade", [i, i + 1], [j, j + 1], 0, { opacity: 0.35 * p })),
    pair.edits.flatMap(boxes),
    pair.possible.map((link) => cellDot("possible", link, 2)),
    pair.missed.map((link) => cellDot("missed", link, 5)),
    pair.wrong.map((link) => cellDot("backing", link, 6.5)),
    pair.wrong.map(([i, j]) => svg("path", { class: "wrong", d: `M${i * CELL + 6} ${j * CELL + 6}l8 8m0-8l-8 8` })),
  ].flat();
}

function matrixView(pair) {
  pair.matrix = matrixSheet(SIDES.map((side) => pair[side].map((node) => node.textContent)), matrixMarks(pair));
  fill(pair.matrix.cells, { role: "img", "aria-label": "Matrix of links. The Edits view lists them as text." }, []);
  const keys = [
    `filled: ${MEANINGS.EQ}`, `outlined: ${MEANINGS.SUB}`, pair.missed.length && "○ missed", pair.wrong.length && "× wrong",
    pair.possible.length && "• possible", pair.shades.length && "shading: how likely the network finds a link",
  ];
  return [html("p", { class: "note" }, keys.filter(Boolean).join("  ·  ")), pair.matrix.sheet];
}

// Scrolls the matrix, and not the page, if the cell is out of sight or under the labels.
function revealCell({ cells, sheet }, [i], [j]) {
  const pane = sheet.parentNode;
  const [outer, inner, corner] = [pane, cells, sheet.firstChild].map((node) => node.getBoundingClientRect());
  const past = (place, start, end) => (place < start || place + CELL > end ? place - (start + end) / 2 : 0);
  if (i !== undefined) pane.scrollLeft += past(inner.left + i * CELL, corner.right, outer.left + pane.clientWidth);
  if (j !== undefined) pane.scrollTop += past(inner.top + j * CELL, corner.bottom, outer.top + pane.clientHeight);
}
