// The list of pairs beside the editor, a page at a time, and the count of what is done.

const STATES = { new: "", begun: "begun", accepted: "✓ accepted", skipped: "skipped" };
const POLL_MS = 2000;
const listNode = byId("pairs");
let listed = null;
let listRequests = 0;
let listTimer = null;

const number = (value) => value.toLocaleString("en");
const query = () => Object.fromEntries(["search", "show", "order"].map((name) => [name, byId(name).value]));

// The page that begins at `start`, or else the one with the open pair.
async function refreshList(start = null, { polling = false } = {}) {
  clearTimeout(listTimer);
  const request = ++listRequests;
  const answer = await call("list", { ...query(), start, around: pair?.number }).catch(() => null);
  if (request !== listRequests) return;
  if (answer) {
    listed = answer;
    showCounts();
    // Rows must not change places under a pointer that is about to click.
    if (!polling || !listNode.matches(":hover, :focus-within")) showList(!polling);
  }
  if (!answer || !answer.is_read || answer.ranked < answer.pairs) {
    listTimer = setTimeout(() => refreshList(listed?.start, { polling: true }), POLL_MS);
  }
}

function showCounts() {
  const total = `${number(listed.pairs - listed.skipped)}${listed.is_read ? "" : " or more"}`;
  const skipped = listed.skipped ? `, ${number(listed.skipped)} skipped` : "";
  byId("done").replaceChildren(html("b", {}, number(listed.accepted)), ` of ${total} accepted${skipped}`);
  Object.assign(byId("progress"), { max: Math.max(listed.pairs - listed.skipped, 1), value: listed.accepted });
  const ranking = listed.ranked < listed.pairs ? `still ranking: ${number(listed.ranked)} pairs so far` : "";
  byId("ranking").textContent = listed.problem ? `The input breaks off: ${listed.problem}` : ranking;
  byId("ranking").classList.toggle("problem", Boolean(listed.problem));
}

function listItem({ number: place, id, text, state, certainty }) {
  const note = STATES[state] || (certainty === null ? "" : `${percent(certainty)} sure`);
  const button = html(
    "button",
    { "data-number": place, class: state, tabindex: -1, "aria-current": place === pair?.number },
    html("b", { dir: "auto" }, id), " ", html("span", { class: "note" }, note), " ", html("span", { class: "text", dir: "auto" }, text),
  );
  return html("li", {}, button);
}

function showList(scroll) {
  const focused = listNode.contains(document.activeElement) && document.activeElement.dataset.number;
  listNode.replaceChildren(...listed.items.map(listItem));
  const current = listNode.querySelector('[aria-current="true"]');
  const stop = (focused && listNode.querySelector(`[data-number="${focused}"]`)) || current || listNode.querySelector("button");
  if (stop) stop.tabIndex = 0;
  if (focused) stop?.focus({ preventScroll: true });
  if (scroll && current) centreIn(listNode, current);
  else if (scroll) listNode.scrollTop = 0;
  const end = listed.start + listed.items.length;
  const found = listed.found ? `${number(listed.start + 1)}–${number(end)} of ${number(listed.found)}` : "no pair found";
  if (byId("found").textContent !== found) byId("found").textContent = found;
  byId("earlier").disabled = !listed.start;
  byId("later").disabled = end >= listed.found;
}

listNode.addEventListener("click", ({ target }) => {
  const item = target.closest("[data-number]");
  if (item) inTurn(() => openPair({ number: Number(item.dataset.number) }));
});
listNode.addEventListener("keydown", (event) => {
  const row = event.target.closest("li");
  const next = { ArrowUp: row.previousSibling, ArrowDown: row.nextSibling, Home: listNode.firstChild, End: listNode.lastChild }[event.key];
  if (!next) return;
  event.preventDefault();
  next.firstChild.focus();
});
byId("earlier").addEventListener("click", () => refreshList(listed.start - listed.size));
byId("later").addEventListener("click", () => refreshList(listed.start + listed.size));
for (const name of ["show", "order"]) byId(name).addEventListener("change", () => refreshList(0));
byId("search").addEventListener("input", () => {
  clearTimeout(listTimer);
  listTimer = setTimeout(() => refreshList(0), 120);
});
byId("search").addEventListener("keydown", ({ key }) => {
  if (key === "Escape") focusWord(words.source[0]);
  if (key !== "Enter") return;
  inTurn(async () => {
    await refreshList(0);
    if (listed.items.length) await openPair({ number: listed.items[0].number });
  });
});
