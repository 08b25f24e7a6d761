// Behaviour. The listeners are on the document, so their number does not grow with the page.

const ITEM = "[data-edit], [data-link]";
const statusLine = document.getElementById("status");
const thread = svg("svg", { class: "thread", "aria-hidden": "true" }, svg("path", {}));
let litNodes = [];

const editOf = (node) => pairOf(node.closest("article")).edits[node.dataset.edit];

function light(item) {
  for (const node of litNodes) node.classList.remove("lit");
  thread.remove();
  litNodes = [];
  statusLine.textContent = item?.dataset.edit ? describe(editOf(item)) : "";
  if (!item) return;
  const card = item.closest("article");
  const ends = item.dataset.edit
    ? Object.values(editOf(item).nodes)
    : item.dataset.link.split("-").map((token, side) => pairOf(card)[SIDES[side]][token]);
  litNodes = [item, ...ends];
  for (const node of litNodes) node.classList.add("lit");
  if (ends.length === 2) join(card.querySelector(".texts"), ...ends);
}

function join(texts, upper, lower) {
  const frame = texts.getBoundingClientRect();
  const [from, to] = [[...upper.getClientRects()].at(-1), lower.getClientRects()[0]];
  const [x1, x2] = [from, to].map((box) => box.left + box.width / 2 - frame.left);
  const [y1, y2] = [from.bottom - frame.top, to.top - frame.top];
  thread.firstChild.setAttribute("d", `M${x1} ${y1}C${x1} ${y2} ${x2} ${y1} ${x2} ${y2}`);
  texts.append(thread);
}

// Opens a view of the card, or closes it when it already shows the same thing.
function toggle(card, name, key, build) {
  const open = card.querySelector(`.view.${name}`);
  open?.remove();
  if (open?.dataset.key === key) return false;
  const attributes = { class: `view ${name}`, "data-key": key, role: "region", "aria-label": name, tabindex: 0 };
  card.append(html("div", attributes, build()));
  return true;
}

function explain(phrase) {
  toggle(phrase.closest("article"), "reasons", phrase.dataset.edit, () => reasonsView(editOf(phrase)));
}

// Each text and each list of links is one stop for the Tab key; arrows move within it.
function moveTo(item) {
  if (!item) return;
  item.tabIndex = -1;
  if (item.dataset.edit) item.setAttribute("role", "button");
  item.focus();
}

function destination(item, key) {
  const partners = item.dataset.edit ? editOf(item).nodes : {};
  return {
    ArrowLeft: item.previousElementSibling ?? item,
    ArrowRight: item.nextElementSibling ?? item,
    Home: item.parentNode.firstElementChild,
    End: item.parentNode.lastElementChild,
    ArrowUp: partners.source,
    ArrowDown: partners.target,
  }[key];
}

const itemAt = (node) => node?.closest?.(ITEM);

document.addEventListener("mouseover", ({ target }) => light(itemAt(target) ?? itemAt(document.activeElement)));
document.addEventListener("focusout", () => light(null));
document.addEventListener("focusin", ({ target }) => {
  if (!target.matches(ITEM)) return;
  for (const stop of target.parentNode.querySelectorAll('[tabindex="0"]')) stop.tabIndex = -1;
  target.tabIndex = 0;
  light(target);
});

document.addEventListener("click", ({ target }) => {
  const item = itemAt(target);
  if (item && getSelection().isCollapsed) {
    moveTo(item);
    if (item.dataset.edit) explain(item);
  } else if (target.dataset.view) {
    const [card, name] = [target.closest("article"), target.dataset.view];
    const build = { edits: editsView, matrix: matrixView }[name];
    target.setAttribute("aria-expanded", toggle(card, name, name, () => build(pairOf(card))));
  }
});

document.addEventListener("keydown", (event) => {
  const item = itemAt(event.target);
  if (!item || event.altKey || event.ctrlKey || event.metaKey) return;
  const next = destination(item, event.key);
  if (next) moveTo(next);
  else if (item.dataset.edit && ["Enter", " "].includes(event.key)) explain(item);
  else if (event.key === "Escape") item.closest("article").querySelector(".view.reasons")?.remove();
  else return;
  event.preventDefault();
});

const written = [...document.querySelectorAll("article")];
document.getElementById("order").addEventListener("change", ({ target: { value } }) => {
  const cards = value === "written" ? written : [...written].sort((a, b) => a.dataset[value] - b.dataset[value]);
  fill(document.querySelector("main"), {}, cards);
});

for (const first of document.querySelectorAll(`:is(${ITEM}):first-child`)) {
  first.tabIndex = 0;
  if (first.dataset.edit) first.setAttribute("role", "button");
}
document.body.classList.add("live");
