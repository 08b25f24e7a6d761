// The alignment page's behaviour. The listeners are on the document, so that their number does
// not grow with the page. An item is a phrase of an edit, or a link: in one of a card's lists,
// or an empty cell of its matrix.

const ITEM = "[data-edit], [data-link]";
const thread = svg("svg", { class: "thread", "aria-hidden": "true" }, svg("path", {}));
const resizes = new ResizeObserver(drawThread);
let chosen = null; // The item last clicked. It stays lit wherever the pointer goes.
let litItem = null;
let crossedMatrix = null;
let pointer = { place: null, item: null, rests: false };
let shownEnd = 0; // The side of a chosen link that was last brought into view.

const itemAt = (node) => node?.closest?.(ITEM);
const editOf = (item) => item.dataset.edit && pairOf(item.closest("article")).edits[item.dataset.edit];

// The item's nodes in the source, and those in the target.
function endsOf(item) {
  if (item.dataset.edit) return SIDES.map((side) => editOf(item).nodes[side]);
  const pair = pairOf(item.closest("article"));
  return item.dataset.link.split("-").map((token, side) => [pair[SIDES[side]][token]]);
}

const nodesOf = (item) => (item ? [item, ...endsOf(item).flat()] : []);

// The item's source tokens and its target tokens, by their numbers.
function tokensOf(item) {
  if (!item.dataset.edit) return item.dataset.link.split("-").map((token) => [Number(token)]);
  return SIDES.map((side) => editOf(item)[side].flatMap(([start, end]) => Array.from({ length: end - start }, (_, k) => start + k)));
}

// A cell of the matrix stands for the edit that links its two words, or else for just those two.
function itemUnder(event) {
  const cells = event.target.closest?.(".cells");
  const pair = cells && pairOf(cells.closest("article"));
  const link = pair?.matrix.cellAt(event);
  if (!link) return itemAt(event.target);
  const [source, target] = SIDES.map((side, k) => itemAt(pair[side][link[k]]));
  if (source.dataset.edit === target.dataset.edit) return source;
  const spares = all("[data-link]", cells);
  const known = spares.find((spare) => spare.dataset.link === link.join("-"));
  for (const spare of spares) if (spare !== known && spare !== chosen) spare.remove();
  return known ?? cells.appendChild(svg("g", { "data-link": link.join("-") }));
}

function lightMatrix(item, follows) {
  crossedMatrix?.cross([], []);
  crossedMatrix = item && pairOf(item.closest("article")).matrix;
  if (!crossedMatrix?.sheet.isConnected) return;
  crossedMatrix.cross(...tokensOf(item));
  if (follows) revealCell(crossedMatrix, ...tokensOf(item));
}

function light(pointed, fromMatrix = false) {
  lightMatrix(pointed ?? chosen, pointed && !fromMatrix);
  litItem = chosen ?? pointed;
  markOnly("lit", nodesOf(litItem));
  markOnly("pointed", chosen && !nodesOf(chosen).includes(pointed) ? nodesOf(pointed) : []);
  statusLine.replaceChildren(...(litItem?.dataset.edit ? describe(editOf(litItem)) : []));
  resizes.disconnect();
  if (litItem) resizes.observe(litItem.closest("article"));
  drawThread();
}

function drawThread() {
  thread.remove();
  const texts = litItem?.closest("article")?.querySelector(".texts");
  if (!texts?.getClientRects().length) return;
  const [starts, ends] = endsOf(litItem);
  thread.firstChild.setAttribute("d", curves(texts, starts.flatMap((start) => ends.map((end) => [start, end]))));
  texts.append(thread);
}

// Keeps an item lit and shows its reasons in the bar. Choosing it again, or nothing, lets go.
function choose(item) {
  chosen = nodesOf(chosen).includes(item) ? null : item;
  bar.querySelector(".reasons")?.remove();
  document.getElementById("partner").hidden = !(chosen && endsOf(chosen).every((nodes) => nodes.length));
  document.getElementById("close").hidden = !chosen;
  if (chosen?.dataset.edit) bar.append(region("reasons", reasonsView(editOf(chosen))));
  light(item);
  if (!chosen) return;
  const texts = chosen.closest("article").querySelector(".texts");
  if (texts.offsetHeight < innerHeight / 2) reveal(texts);
  revealItem(chosen);
}

// A chosen link leads to its two words, or to the first if they are far apart.
function revealItem(item) {
  if (!item.closest(".cells")) reveal(item);
  if (item !== chosen || item.dataset.edit) return;
  for (const [word] of endsOf(item).reverse()) reveal(word);
  shownEnd = 0;
}

function toPartner() {
  if (chosen.dataset.edit) return moveTo(endsOf(chosen).find((nodes) => !nodes.includes(chosen))[0]);
  shownEnd = 1 - shownEnd;
  reveal(endsOf(chosen)[shownEnd][0]);
}

const region = (name, content) => html("div", { class: `view ${name}`, role: "region", "aria-label": name, tabindex: 0 }, content);

function toggleView(button) {
  const [card, name] = [button.closest("article"), button.dataset.view];
  const open = card.querySelector(`.view.${name}`);
  button.setAttribute("aria-expanded", !open);
  if (open) {
    if (open.contains(chosen)) choose(null);
    open.remove();
    return light(null);
  }
  const view = region(name, { edits: editsView, matrix: matrixView }[name](pairOf(card)));
  // Below long texts it would be far from the button that closes it.
  (card.querySelector(".texts:not(.long)") ?? card.querySelector("header")).after(view);
  reveal(view);
  if (card.querySelector(".texts.long")) reveal(button);
  light(chosen);
}

// Each text and each list of links is one stop for the Tab key; arrows move within it.
function moveTo(item) {
  item.tabIndex = -1;
  if (item.dataset.edit) item.setAttribute("role", "button");
  if (chosen && !nodesOf(chosen).includes(item)) choose(item);
  else if (chosen) chosen = item;
  item.focus({ preventScroll: true });
  revealItem(item);
}

function destination(item, key) {
  const [sources, targets] = item.dataset.edit ? endsOf(item) : [[], []];
  return {
    ArrowLeft: item.previousElementSibling ?? item,
    ArrowRight: item.nextElementSibling ?? item,
    Home: item.parentNode.firstElementChild,
    End: item.parentNode.lastElementChild,
    ArrowUp: sources[0],
    ArrowDown: targets[0],
  }[key];
}

function letGo() {
  const item = chosen;
  choose(null);
  if (bar.contains(document.activeElement) || document.activeElement === document.body) item?.focus({ preventScroll: true });
  light(itemAt(document.activeElement));
}

// When a key scrolls the page, the browser reports the resting pointer as if it had moved.
function follow(event) {
  const place = `${event.clientX} ${event.clientY}`;
  const { rests, item: before, place: last } = pointer;
  pointer.place = place;
  if (rests && (last ?? place) === place) return;
  const item = itemUnder(event);
  pointer = { place, item, rests: false };
  if (rests || item !== before || event.type === "mouseover") {
    light(item ?? itemAt(document.activeElement), Boolean(event.target.closest?.(".matrix")));
  }
}

document.addEventListener("mouseover", follow);
document.addEventListener("mousemove", follow);
document.addEventListener("keydown", () => (pointer.rests = true), true);
document.addEventListener("focusout", () => light(null));
document.addEventListener("focusin", ({ target }) => {
  if (!target.matches(ITEM)) return;
  for (const stop of all('[tabindex="0"]', target.parentNode)) stop.tabIndex = -1;
  target.tabIndex = 0;
  light(target);
});

document.addEventListener("click", (event) => {
  const item = itemUnder(event);
  if (item && !selecting()) {
    choose(item);
    if (!item.closest(".cells")) moveTo(item);
  } else if (event.target.dataset.view) toggleView(event.target);
});

document.addEventListener("keydown", (event) => {
  const item = itemAt(event.target);
  if (!item || event.altKey || event.ctrlKey || event.metaKey) return;
  const next = destination(item, event.key);
  if (next) moveTo(next);
  else if (["Enter", " "].includes(event.key)) choose(item);
  else return;
  event.preventDefault();
});

onKeys({ Escape: letGo });
searchBox?.addEventListener("input", () => choose(null));
document.getElementById("close").addEventListener("click", letGo);
document.getElementById("partner").addEventListener("click", toPartner);

for (const first of all(`:is(${ITEM}):first-child`)) {
  first.tabIndex = 0;
  if (first.dataset.edit) first.setAttribute("role", "button");
}
