// The alignment page's behaviour. The listeners are on the document, so that their number does
// not grow with the page. An item is a phrase of an edit, or a link in one of a card's lists.

const ITEM = "[data-edit], [data-link]";
const thread = svg("svg", { class: "thread", "aria-hidden": "true" }, svg("path", {}));
const resizes = new ResizeObserver(drawThread);
let chosen = null; // The item last clicked. It stays lit wherever the pointer goes.
let litItem = null;

const itemAt = (node) => node?.closest?.(ITEM);
const editOf = (item) => item.dataset.edit && pairOf(item.closest("article")).edits[item.dataset.edit];

// The item's nodes in the source, and those in the target.
function endsOf(item) {
  if (item.dataset.edit) return SIDES.map((side) => editOf(item).nodes[side]);
  const pair = pairOf(item.closest("article"));
  return item.dataset.link.split("-").map((token, side) => [pair[SIDES[side]][token]]);
}

const nodesOf = (item) => (item ? [item, ...endsOf(item).flat()] : []);

function light(pointed) {
  litItem = chosen ?? pointed;
  markOnly("lit", nodesOf(litItem));
  markOnly("pointed", chosen && !nodesOf(chosen).includes(pointed) ? nodesOf(pointed) : []);
  statusLine.textContent = litItem?.dataset.edit ? describe(editOf(litItem)) : "";
  resizes.disconnect();
  if (litItem) resizes.observe(litItem.closest("article"));
  drawThread();
}

function curve(from, to, frame, sideBySide) {
  const [x1, x2] = [from, to].map((box) => box.left + box.width / 2 - frame.left);
  const [y1, y2] = [from.bottom - frame.top, (sideBySide ? to.bottom : to.top) - frame.top];
  // Across, it hangs below the line: through the words it would seem to strike them out.
  if (sideBySide) return `M${x1} ${y1}C${x1} ${y1 + 7} ${x2} ${y2 + 7} ${x2} ${y2}`;
  return `M${x1} ${y1}C${x1} ${y2} ${x2} ${y1} ${x2} ${y2}`;
}

function drawThread() {
  thread.remove();
  if (!litItem?.getClientRects().length) return;
  const texts = litItem.closest("article").querySelector(".texts");
  const frame = texts.getBoundingClientRect();
  const [source, target] = all("p", texts).map((text) => text.getBoundingClientRect());
  const [starts, ends] = endsOf(litItem);
  const curves = starts.flatMap((start) => ends.map((end) => (
    curve([...start.getClientRects()].at(-1), end.getClientRects()[0], frame, source.right <= target.left)
  )));
  thread.firstChild.setAttribute("d", curves.join(""));
  texts.append(thread);
}

// Keeps an item lit and shows its reasons in the bar. Choosing it again, or nothing, lets go.
function choose(item) {
  chosen = nodesOf(chosen).includes(item) ? null : item;
  bar.querySelector(".reasons")?.remove();
  document.getElementById("partner").hidden = !(chosen?.dataset.edit && endsOf(chosen).every((nodes) => nodes.length));
  document.getElementById("close").hidden = !chosen;
  if (chosen?.dataset.edit) bar.append(region("reasons", reasonsView(editOf(chosen))));
  light(item);
  if (!chosen) return;
  const texts = chosen.closest("article").querySelector(".texts");
  if (texts.offsetHeight < innerHeight / 2) reveal(texts);
  reveal(chosen);
}

const region = (name, content) => html("div", { class: `view ${name}`, role: "region", "aria-label": name, tabindex: 0 }, content);

function toggleView(button) {
  const [card, name] = [button.closest("article"), button.dataset.view];
  const open = card.querySelector(`.view.${name}`);
  button.setAttribute("aria-expanded", !open);
  if (open) return open.remove();
  const view = region(name, { edits: editsView, matrix: matrixView }[name](pairOf(card)));
  // Below long texts it would be far from the button that closes it.
  (card.querySelector(".texts:not(.long)") ?? card.querySelector("header")).after(view);
  reveal(view);
}

// Each text and each list of links is one stop for the Tab key; arrows move within it.
function moveTo(item) {
  item.tabIndex = -1;
  if (item.dataset.edit) item.setAttribute("role", "button");
  if (chosen && !nodesOf(chosen).includes(item)) choose(item);
  else if (chosen) chosen = item;
  item.focus({ preventScroll: true });
  reveal(item);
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

document.addEventListener("mouseover", ({ target }) => light(itemAt(target) ?? itemAt(document.activeElement)));
document.addEventListener("focusout", () => light(null));
document.addEventListener("focusin", ({ target }) => {
  if (!target.matches(ITEM)) return;
  for (const stop of all('[tabindex="0"]', target.parentNode)) stop.tabIndex = -1;
  target.tabIndex = 0;
  light(target);
});

document.addEventListener("click", ({ target }) => {
  const item = itemAt(target);
  if (item && !selecting()) {
    choose(item);
    moveTo(item);
  } else if (target.dataset.view) toggleView(target);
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
document.getElementById("partner").addEventListener("click", () => {
  moveTo(endsOf(chosen).find((nodes) => !nodes.includes(chosen))[0]);
});

for (const first of all(`:is(${ITEM}):first-child`)) {
  first.tabIndex = 0;
  if (first.dataset.edit) first.setAttribute("role", "button");
}
