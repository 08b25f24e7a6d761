"use strict";
// The views of one pair, built on demand. Users' text only ever enters as text nodes.

const SIDES = ["source", "target"];
const CELL = 20;
const LONGEST_LABEL = 18;
const pairs = new WeakMap();

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) node.append(child);
  return node;
}

const html = (name, attributes, ...children) => fill(document.createElement(name), attributes, children);
const svg = (name, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
const percent = (share) => (share === null ? "" : `${Math.round(100 * share)}%`);
const signed = (value) => (value === null ? "∞" : `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`);
const clip = (text, most) => ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);

function pairOf(card) {
  if (!pairs.has(card)) {
    const pair = { missed: [], wrong: [], possible: [], shades: [], ...JSON.parse(card.dataset.pair) };
    pair.edits = pair.edits.map(([type, source, target, score, confidence, reasons]) => (
      { type, source, target, score, confidence, reasons, nodes: {} }
    ));
    for (const side of SIDES) {
      pair[side] = [...card.querySelectorAll(`.${side} .t`)];
      for (const node of card.querySelectorAll(`.${side} [data-edit]`)) {
        pair.edits[node.dataset.edit].nodes[side] = node;
      }
    }
    pairs.set(card, pair);
  }
  return pairs.get(card);
}

function describe(edit) {
  const phrases = Object.values(edit.nodes).map((node) => `“${clip(node.textContent, 80)}”`);
  const confidence = edit.confidence === null ? "" : ` · confidence ${percent(edit.confidence)}`;
  return `${edit.type} ${phrases.join(" → ")}${confidence} · score ${signed(edit.score)}`;
}

function reasonsView(edit) {
  const heading = html("p", {}, html("b", {}, describe(edit)));
  if (!edit.reasons.length) {
    return [heading, html("p", { class: "note" }, "Write the page with --explain to see each feature’s part.")];
  }
  const largest = Math.max(...edit.reasons.map(([, value]) => Math.abs(value)), 1e-9);
  const rows = edit.reasons.map(([name, value]) => {
    const bar = html("span", { class: value < 0 ? "bar against" : "bar" });
    bar.style.width = `${(10 * Math.abs(value)) / largest}rem`;
    return html("tr", {}, html("td", {}, name), html("td", {}, signed(value)), html("td", {}, bar));
  });
  return [heading, html("table", { "aria-label": "Each feature’s part of the score" }, rows)];
}

function editsView(pair) {
  const explained = pair.edits.some((edit) => edit.reasons.length);
  const names = ["edit", "source", "target", "confidence", "score", ...(explained ? ["main reasons"] : [])];
  const rows = pair.edits.map((edit) => {
    const reasons = edit.reasons.slice(0, 3).map(([name, value]) => `${name} ${signed(value)}`);
    const phrases = SIDES.map((side) => edit.nodes[side]?.textContent ?? "");
    const cells = [edit.type, ...phrases, percent(edit.confidence), signed(edit.score), reasons.join(", ")];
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
  const linked = pair.edits.filter((edit) => edit.source && edit.target);
  return [
    pair.shades.map(([i, j, p]) => box("shade", [i, i + 1], [j, j + 1], 0, { opacity: 0.35 * p })),
    linked.map((edit) => box(edit.type, edit.source, edit.target, 2.5, { rx: 3 })),
    pair.possible.map(dot("possible", 2)),
    pair.missed.map(dot("missed", 5)),
    pair.wrong.map(dot("backing", 6.5)),
    pair.wrong.map(([i, j]) => svg("path", { class: "wrong", d: `M${i * CELL + 6} ${j * CELL + 6}l8 8m0-8l-8 8` })),
  ].flat();
}

function matrixView(pair) {
  const [across, down] = SIDES.map((side) => pair[side].map((node) => clip(node.textContent, LONGEST_LABEL)));
  const room = (words) => 7.5 * words.reduce((most, word) => Math.max(most, word.length), 1) + 12;
  const [left, top, width, height] = [room(down), 0.87 * room(across), across.length * CELL, down.length * CELL];
  const columns = across.map((word, i) => svg("text", { transform: `translate(${(i + 0.6) * CELL} -5) rotate(-60)` }, word));
  const rows = down.map((word, j) => svg("text", { x: -6, y: (j + 0.7) * CELL, "text-anchor": "end" }, word));
  const lines = across.map((_, i) => `M${i * CELL} 0v${height}`).join("") + down.map((_, j) => `M0 ${j * CELL}h${width}`).join("");
  const grid = svg("path", { class: "grid", d: `${lines}M${width} 0v${height}H0` });
  const cross = svg("path", { class: "cross" });
  const picture = svg(
    "svg",
    { width: left + width + top / 2, height: top + height + 2, role: "img", "aria-label": "Matrix of links. The Edits view lists them as text." },
    svg("g", { transform: `translate(${left} ${top})` }, cross, grid, matrixMarks(pair), columns, rows),
  );
  let labels = [];
  const point = (event) => {
    const frame = picture.getBoundingClientRect();
    const i = Math.floor((event.clientX - frame.left - left) / CELL);
    const j = Math.floor((event.clientY - frame.top - top) / CELL);
    for (const label of labels) label.classList.remove("lit");
    labels = event.type === "mousemove" && columns[i] && rows[j] ? [columns[i], rows[j]] : [];
    for (const label of labels) label.classList.add("lit");
    cross.setAttribute("d", labels.length ? `M${i * CELL} 0h${CELL}v${height}h-${CELL}zM0 ${j * CELL}h${width}v${CELL}H0z` : "");
  };
  picture.addEventListener("mousemove", point);
  picture.addEventListener("mouseleave", point);
  const keys = [
    "filled: EQ", "outlined: SUB", pair.missed.length && "○ missed", pair.wrong.length && "× wrong",
    pair.possible.length && "• possible", pair.shades.length && "shading: the link scorer’s probability",
  ];
  return [picture, html("p", { class: "note" }, keys.filter(Boolean).join("  ·  "))];
}
