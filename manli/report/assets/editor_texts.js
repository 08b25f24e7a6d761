// The editor's two texts: a button for each word, which picks it. Linked words share a number.

const DOUBTFUL = 0.75;
const MAKERS = { user: "by you", file: "in the file", model: "by the model" };
const byId = (id) => document.getElementById(id);
const textsNode = byId("texts");
const threads = svg("svg", { class: "thread", "aria-hidden": "true" });

let pair = null; // As the server last gave it.
let shifted = []; // The links that the last step made or took away, beyond those asked for.
let words = { source: [], target: [] };
let linksAt = { source: [], target: [] };
const picked = { source: new Set(), target: new Set() };
let lastPicked = null;
let litLinks = [];

const otherSide = (side) => (side === "source" ? "target" : "source");
const placeOf = (node) => node?.dataset?.side && { side: node.dataset.side, token: Number(node.dataset.token) };
const isDoubtful = (link) => link.confidence !== null && link.confidence < DOUBTFUL;
const ascending = (tokens) => [...new Set(tokens)].sort((a, b) => a - b);
const isTouched = () => matchMedia("(pointer: coarse)").matches;
const anyPicked = () => picked.source.size + picked.target.size > 0;

function phrase(side, tokens) {
  const parts = ascending(tokens).map((k, at, list) => (at && list[at - 1] < k - 1 ? "… " : "") + pair[side].tokens[k]);
  return `“\u2068${clip(parts.join(" "), 40)}\u2069”`;
}

const phrases = (links) => SIDES.map((side) => phrase(side, links.map((link) => link[side]))).join(" – ");

// The sets of links that hang together.
function groupsOf(links) {
  let groups = [];
  for (const link of links) {
    const [near, far] = [true, false].map((wanted) => groups.filter((group) => SIDES.some((side) => group[side].has(link[side])) === wanted));
    const joined = near[0] ?? { links: [], source: new Set(), target: new Set() };
    for (const each of [...near.slice(1).flatMap((group) => group.links), link]) {
      joined.links.push(each);
      for (const side of SIDES) joined[side].add(each[side]);
    }
    groups = [...far, joined];
  }
  return groups.sort((a, b) => Math.min(...a.source) - Math.min(...b.source)).map((group) => group.links);
}

const linkFacts = ({ kind, by, confidence }) => (
  `${kind === "possible" ? "possibly linked" : "linked"} ${MAKERS[by]}${confidence === null ? "" : ` (${percent(confidence)})`}`
);

function wordFacts(side, token) {
  const partners = new Map();
  for (const link of linksAt[side][token]) {
    partners.set(linkFacts(link), [...partners.get(linkFacts(link)) ?? [], link[otherSide(side)]]);
  }
  const facts = [...partners].map(([how, tokens]) => `${how} with ${phrase(otherSide(side), tokens)}`);
  return facts.join("; ") || (pair[side].closed.includes(token) ? "unlinked by you" : "not linked");
}

function linkClasses(links) {
  const maker = Object.keys(MAKERS).find((name) => links.some((link) => link.by === name));
  const classes = {
    [`by-${maker}`]: maker,
    "only-possible": maker && links.every((link) => link.kind === "possible"),
    doubtful: links.some(isDoubtful),
  };
  return Object.keys(classes).filter((name) => classes[name]).join(" ");
}

// The buttons are made once for a pair, so that the focus stays on them through its steps.
function buildTexts() {
  for (const side of SIDES) {
    picked[side].clear();
    words[side] = (pair[side]?.tokens ?? []).map((token, k) => (
      html("button", { "data-side": side, "data-token": k, tabindex: k ? -1 : 0 }, html("bdi", {}, token.trim() || "∅"))
    ));
  }
  lastPicked = null;
  textsNode.replaceChildren();
  if (pair.error) return textsNode.append(html("p", { class: "problem" }, `This pair is skipped: ${pair.error}`));
  for (const side of SIDES) {
    const about = { class: side, role: "toolbar", "aria-label": `Words of the ${side}`, dir: pair[side].direction };
    textsNode.append(html("span", { class: "side", "aria-hidden": "true" }, side), html("p", about, words[side].length ? words[side] : "no text"));
  }
  textsNode.prepend(threads);
}

function markTexts() {
  for (const side of SIDES) linksAt[side] = words[side].map(() => []);
  groupsOf(pair.links ?? []).forEach((links, group) => {
    for (const link of links) for (const side of SIDES) linksAt[side][link[side]].push(Object.assign(link, { group }));
  });
  for (const side of SIDES) {
    const moved = new Set(shifted.map((link) => link[side]));
    words[side].forEach((word, token) => {
      const links = linksAt[side][token];
      word.className = `word ${linkClasses(links)}`;
      word.classList.toggle("closed", !links.length && pair[side].closed.includes(token));
      word.classList.toggle("shifted", moved.has(token));
      word.dataset.group = links.length ? links[0].group + 1 : "";
      word.setAttribute("aria-label", `${word.textContent}, ${wordFacts(side, token)}`);
    });
  }
  drawThreads();
  showPicked();
}

// Across wrapped lines, a curve for each link would be a tangle. There the numbers say enough.
function drawThreads() {
  if (!pair?.links) return;
  const fits = SIDES.every((side) => words[side][0]?.offsetTop === words[side].at(-1)?.offsetTop);
  const path = (name, links) => svg("path", {
    class: name, d: curves(textsNode, links.map((link) => SIDES.map((side) => words[side][link[side]]))),
  });
  const drawn = pair.links.filter((link) => fits || link.by === "user").slice(0, 400);
  threads.replaceChildren(...drawn.map((link) => path(linkClasses([link]), [link])), path("bright", litLinks.slice(0, 400)));
}

// Lights some words and their links, in the texts and in the matrix.
function light(source, target, links) {
  litLinks = links;
  const tokens = { source, target };
  for (const link of links) for (const side of SIDES) tokens[side].push(link[side]);
  markOnly("lit", SIDES.flatMap((side) => tokens[side].map((token) => words[side][token])));
  matrix?.cross(ascending(tokens.source), ascending(tokens.target));
  threads.lastChild?.setAttribute("d", curves(textsNode, links.slice(0, 400).map((link) => SIDES.map((side) => words[side][link[side]]))));
}

function lightWord(node) {
  const place = placeOf(node);
  if (place) light(...SIDES.map((side) => (side === place.side ? [place.token] : [])), linksAt[place.side][place.token]);
  else light([], [], []);
  // A screen reader has this as the word's name already.
  byId("about").textContent = place ? `${phrase(place.side, [place.token])} is ${wordFacts(place.side, place.token)}` : "";
}

function showPicked() {
  for (const side of SIDES) words[side].forEach((word, token) => word.setAttribute("aria-pressed", picked[side].has(token)));
  const sides = SIDES.filter((side) => picked[side].size);
  const next = sides.length === 1 ? `. Now pick in the ${otherSide(sides[0])}, or unlink.` : "";
  statusLine.textContent = sides.length ? `Picked ${sides.map((side) => phrase(side, picked[side])).join(" and ")}${next}` : "";
  showButtons();
}

function pick(word, asRun) {
  const { side, token } = placeOf(word);
  if (asRun && lastPicked?.side === side) {
    for (let k = Math.min(token, lastPicked.token); k <= Math.max(token, lastPicked.token); k++) picked[side].add(k);
  } else if (!picked[side].delete(token)) picked[side].add(token);
  lastPicked = { side, token };
  showPicked();
}

function putBack() {
  for (const side of SIDES) picked[side].clear();
  lastPicked = null;
  showPicked();
}

function focusWord(word) {
  if (!word) return;
  word.focus({ preventScroll: true });
  reveal(word);
}

function wordBeside({ side, token }, key) {
  const forward = pair[side].direction === "rtl" ? -1 : 1;
  const across = (to) => {
    if (to === side) return words[side][token];
    const level = Math.floor((token * words[to].length) / words[side].length);
    return words[to][[...picked[to]].at(-1) ?? linksAt[side][token][0]?.[to] ?? level];
  };
  return {
    ArrowLeft: words[side][token - forward] ?? words[side][token],
    ArrowRight: words[side][token + forward] ?? words[side][token],
    Home: words[side][0],
    End: words[side].at(-1),
    ArrowUp: across("source"),
    ArrowDown: across("target"),
  }[key];
}

textsNode.addEventListener("click", ({ target, shiftKey }) => {
  const word = target.closest("[data-side]");
  if (!word) return;
  pick(word, shiftKey);
  // Safari gives a clicked button no focus.
  word.focus({ preventScroll: true });
});
textsNode.addEventListener("keydown", (event) => {
  const place = placeOf(event.target);
  const next = place && !event.altKey && !event.ctrlKey && !event.metaKey && wordBeside(place, event.key);
  if (!next) return;
  event.preventDefault();
  if (event.shiftKey && next.dataset.side === place.side) {
    lastPicked = place;
    pick(next, true);
  }
  focusWord(next);
});
// Each text is one stop for the Tab key.
textsNode.addEventListener("focusin", ({ target }) => {
  for (const stop of all('[tabindex="0"]', target.parentNode)) stop.tabIndex = -1;
  target.tabIndex = 0;
  lightWord(target);
});
textsNode.addEventListener("focusout", () => lightWord(null));
textsNode.addEventListener("mousemove", ({ target }) => lightWord(target.closest("[data-side]") ?? textsNode.querySelector(":focus-visible")));
textsNode.addEventListener("mouseleave", () => lightWord(textsNode.querySelector(":focus-visible")));
new ResizeObserver(drawThreads).observe(textsNode);
