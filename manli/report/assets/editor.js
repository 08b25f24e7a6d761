// The editor's steps. The server holds the truth: the page shows a step only once it is saved.

const LONG_PAIR = 10_000;
const passed = new Set(); // The pairs that the user went past without accepting them.
let justAccepted = null; // The pair that undo leads back to, until a step is taken on this one.
let turn = Promise.resolve();
let failures = 0;

async function call(route, body) {
  let answer, content;
  try {
    answer = await fetch(`/editor/${route}`, { method: "POST", body: JSON.stringify(body) });
    content = await answer.json();
  } catch {
    throw new Error("the server does not answer. Earlier steps are saved: start manli serve again, and go on");
  }
  if (!answer.ok) throw Object.assign(new Error(content.error), { pair: content.pair });
  return content;
}

// One action at a time, in the order given. One meant for a pair is dropped if another is open.
// A failure drops those behind it, which would otherwise clear its message unread.
function inTurn(action, onPair = null) {
  const failuresBefore = failures;
  turn = turn.then(async () => {
    if (failures > failuresBefore || (onPair !== null && onPair !== pair.number)) return;
    byId("work").setAttribute("aria-busy", true);
    try {
      await action();
      byId("alert").replaceChildren();
    } catch (error) {
      failures += 1;
      showFailure(error, () => inTurn(action, onPair));
    }
    byId("work").setAttribute("aria-busy", false);
  });
}

function showFailure(error, retry) {
  if (error.pair) show(error.pair);
  const again = html("button", {}, "Try again");
  again.addEventListener("click", retry);
  const advice = error.pair ? "This is its latest state." : again;
  byId("alert").replaceChildren(html("b", {}, error.isStep ? "Not saved: " : "Failed: "), `${error.message}. `, advice);
  reveal(byId("alert"));
}

function show(next, moved = []) {
  const tokens = (each) => JSON.stringify([each?.number, each?.source?.tokens, each?.target?.tokens]);
  const isNew = tokens(next) !== tokens(pair);
  [pair, shifted, litLinks] = [next, moved, []];
  if (isNew) {
    buildTexts();
    if (words.source.length * words.target.length > LONG_PAIR) foldMatrix(true);
    else buildMatrix();
  }
  markTexts();
  markMatrix();
  if (!inMatrix()) lightWord(null);
  byId("name").replaceChildren("Pair ", html("bdi", {}, pair.id));
  Object.assign(byId("label"), { hidden: !pair.label, textContent: pair.label });
  const state = pair.error ? "skipped" : pair.accepted ? "accepted" : pair.can_undo ? "begun" : "new";
  const wording = { ...STATES, begun: "changed, not accepted yet" }[state];
  Object.assign(byId("state"), { hidden: !wording, textContent: wording, className: `badge is-${state}` });
  byId("moved").replaceChildren();
  history.replaceState(null, "", `#${pair.number}`);
}

// They stay focusable when off, so that a step never takes the focus away from its own button.
function showButtons() {
  const isOpen = Boolean(pair && !pair.error);
  const hasBoth = anyPicked() ? picked.source.size && picked.target.size : inMatrix();
  const usable = {
    sure: hasBoth, possible: hasBoth, unlink: hasBoth || anyPicked(), accept: isOpen,
    undo: pair?.can_undo || justAccepted !== null, redo: pair?.can_redo, reset: pair?.can_undo,
  };
  for (const [name, on] of Object.entries(usable)) byId(name).setAttribute("aria-disabled", !on);
  byId("solve").hidden = !pair?.links?.some((link) => link.by === "file");
}

// `where` has a pair's number, a move from it, or neither for where the user left off.
async function openPair(where) {
  const found = await call("open", { ...query(), ...where });
  if (!found) return false;
  if (pair && !pair.accepted) passed.add(pair.number);
  const stays = bar.contains(document.activeElement);
  justAccepted = null;
  show(found);
  scrollTo(0, 0);
  if (!stays && !isTouched()) words.source[0]?.focus({ preventScroll: true });
  lightWord(null);
  const doubts = groupsOf((pair.links ?? []).filter(isDoubtful)).length;
  byId("spoken").textContent = `Pair ${pair.id}${pair.accepted ? ", accepted" : ""}, ${doubts} doubtful. ${SIDES.map((side) => pair[side]?.tokens.join(" ") ?? "").join(" With: ")}`;
  refreshList();
  return true;
}

async function step(choice) {
  if (!pair || pair.error) return;
  const before = pair;
  const after = await call("step", { number: pair.number, version: pair.version, ...choice }).catch((error) => {
    throw Object.assign(error, { isStep: true });
  });
  const key = (link) => `${link.source}-${link.target}`;
  const isAsked = (link) => choice.source?.includes(link.source) && choice.target?.includes(link.target);
  const [made, gone] = [[after, before], [before, after]].map(([one, other]) => {
    const known = new Set(other.links.map(key));
    return one.links.filter((link) => !known.has(key(link)) && !isAsked(link));
  });
  justAccepted = null;
  show(after, [...made, ...gone]);
  showMoved(choice, made, gone);
  if (after.accepted !== before.accepted || !before.can_undo) refreshList(listed?.start);
}

function showMoved({ action, source, target }, made, gone) {
  const done = {
    sure: "Linked", possible: "Linked as possible", unlink: "Unlinked", undo: "Undone", redo: "Redone",
    reset: "Started over", solve: "Solved by the model", accept: "Accepted",
  }[action];
  const asked = SIDES.map((side, k) => [source, target][k]?.length && phrase(side, [source, target][k])).filter(Boolean);
  const items = (links, name) => groupsOf(links).map((group) => html("li", { class: name }, html("b", {}, name), ` ${phrases(group)} `));
  const moved = [...items(made, "added"), ...items(gone, "removed")];
  const rest = moved.length ? (source ? " That also moved: " : " ") : source ? " Nothing else moved." : "";
  byId("moved").replaceChildren(html("span", {}, `${[done, asked.join(" – ")].join(" ").trim()}.${rest}`), html("ul", {}, moved));
}

// On the picked words, or else on the matrix's cursor.
function choose(action) {
  if (!pair) return;
  const onCell = !anyPicked() && inMatrix();
  const [source, target] = SIDES.map((side, k) => (onCell ? [cursor[k]] : ascending(picked[side])));
  if (action === "unlink" ? !source.length && !target.length : !source.length || !target.length) {
    statusLine.textContent = action === "unlink" ? "First pick the words to unlink." : "First pick a word in each text.";
    return;
  }
  putBack();
  inTurn(() => {
    // Words that are not linked with each other are unlinked from all.
    const areLinked = pair.links.some((link) => source.includes(link.source) && target.includes(link.target));
    return step({ action, source, target, only: !onCell && (action === "sure" || (action === "unlink" && !areLinked)) });
  }, pair.number);
}

// With nothing picked, the key takes the word in focus.
function unlinkByKey() {
  if (!anyPicked() && placeOf(document.activeElement)) pick(document.activeElement);
  choose("unlink");
}

const move = (direction) => inTurn(async () => {
  if (!pair || (await openPair({ number: pair.number, move: direction > 0 ? "next" : "previous" }))) return;
  statusLine.textContent = `This is the ${direction > 0 ? "last" : "first"} pair of the list.`;
});

// Tied to the pair that the user saw, so that a second press meanwhile accepts no other.
const accept = () => pair && inTurn(async () => {
  if (pair.error) return;
  const { number: accepted, accepted: was } = pair;
  await step({ action: "accept" });
  if (await openPair({ number: accepted, move: "open", passed: [...passed] })) justAccepted = was ? null : accepted;
  else byId("moved").textContent = `Accepted. ${listDone()}`;
  showButtons();
}, pair.number);

const listDone = () => (
  query().search || query().show === "accepted" ? "No pair of this list is left to do." : "That was the last pair to do: the saved file is ready for manli-train."
);

const undo = () => inTurn(async () => {
  if (justAccepted !== null) {
    const left = pair.number;
    await openPair({ number: justAccepted });
    passed.delete(left);
    if (!pair.accepted) return;
  }
  if (pair?.can_undo) await step({ action: "undo" });
});
const redo = () => inTurn(() => pair?.can_redo && step({ action: "redo" }));

function nextDoubtful() {
  const doubtful = (word) => word.classList.contains("doubtful");
  const word = neighbour(words.source, document.activeElement, 1, doubtful);
  if (word) focusWord(word);
  else statusLine.textContent = "The model doubts none of these links.";
}

const actions = {
  sure: () => choose("sure"), possible: () => choose("possible"), unlink: () => choose("unlink"), undo, redo, accept,
  reset: () => pair?.can_undo && inTurn(() => step({ action: "reset" }), pair.number),
  solve: () => inTurn(() => step({ action: "solve" }), pair.number),
};
for (const [name, action] of Object.entries(actions)) {
  // The second half of a double click would accept the next pair unseen.
  byId(name).addEventListener("click", ({ detail }) => (name === "accept" && detail > 1) || action());
  // The focus stays in the matrix, whose cursor is what the button is for.
  byId(name).addEventListener("mousedown", (event) => event.preventDefault());
}
onSteps(move);
onKeys({
  l: actions.sure, m: actions.possible, u: unlinkByKey, Delete: unlinkByKey, Backspace: unlinkByKey,
  z: undo, y: redo, d: nextDoubtful, x: crossOver, Escape: putBack, a: accept,
  "/": () => byId("search").focus(),
  "?": () => byId("keys").toggleAttribute("open") && reveal(byId("keys")),
});
addEventListener("keydown", (event) => {
  if (event.target.matches("input")) return;
  if (event.repeat && event.key === "a") event.stopPropagation();
  const action = (event.ctrlKey || event.metaKey) && { z: event.shiftKey ? redo : undo, y: redo }[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}, { capture: true });

// Another tab may have changed this pair meanwhile.
document.addEventListener("visibilitychange", async () => {
  if (document.hidden || !pair) return;
  const seen = pair;
  const now = await call("open", { number: pair.number }).catch(() => null);
  if (now && pair === seen && now.version !== pair.version) show(now);
  refreshList(listed?.start);
});

const openAddressed = () => inTurn(async () => {
  const wanted = Number(location.hash.slice(1));
  const isOpen = wanted > 0 && (await openPair({ number: wanted }).catch(() => false));
  if (!isOpen && !pair) await openPair({});
});
addEventListener("hashchange", openAddressed);
showButtons();
openAddressed();
