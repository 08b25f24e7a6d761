// The diff page's behaviour: going from change to change.

const stops = all(".stop");
const folds = all(".fold");
let currentStop = null;

function goToStop(stop) {
  if (!stop) return;
  currentStop = stop;
  const entries = all(`nav a[href="#${stop.id}"]`);
  markOnly("current", [stop, ...all(`[data-continues="${stops.indexOf(stop) + 1}"]`), ...entries]);
  statusLine.textContent = `${stops.indexOf(stop) + 1} of ${stops.length}: ${stop.dataset.about}`;
  if (!entries[0].closest("details:not([open])")) centreIn(document.querySelector("nav"), entries[0]);
  stop.tabIndex = -1;
  stop.focus({ preventScroll: true });
  reveal(stop, stop.offsetHeight < innerHeight / 2 ? "center" : "start");
}

function goTo(node) {
  if (!node?.matches(".origin")) return goToStop(node);
  currentStop = null;
  markOnly("current", [node]);
  statusLine.textContent = "";
  node.focus({ preventScroll: true });
  reveal(node, "center");
}

const targetOf = (hash) => (/^#(change|origin)-\d+$/.test(hash) ? document.querySelector(hash) : null);

// A jump is a step in the browser's history, which remembers what was in view before it.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || !targetOf(link.hash)) return;
  event.preventDefault();
  history.replaceState({ top: scrollY, current: currentStop?.id }, "");
  history.pushState(null, "", link.hash);
  goTo(targetOf(link.hash));
});

addEventListener("popstate", ({ state }) => {
  if (!state) return goTo(targetOf(location.hash));
  currentStop = null;
  markOnly("current", []);
  statusLine.textContent = "";
  goToStop(document.getElementById(state.current));
  scrollTo(0, state.top);
});

// If the reader has scrolled away from the current change, the next is the first one in view.
function step(way, wanted) {
  const box = (stop) => stop.getBoundingClientRect();
  const isAbove = (stop) => box(stop).bottom <= 0;
  const isBelow = (stop) => box(stop).top >= innerHeight - bar.offsetHeight;
  let from = currentStop;
  if (!from || isAbove(from) || isBelow(from)) from = way > 0 ? stops.findLast(isAbove) : stops.find(isBelow);
  goToStop(neighbour(stops, from, way, wanted));
}

const isOfMeaning = (stop) => stop.matches(".changed, .added, .deleted");
onSteps(step);
onKeys({ N: () => step(1, isOfMeaning), P: () => step(-1, isOfMeaning) });
if (!history.state) goTo(targetOf(location.hash));

document.getElementById("unfold")?.addEventListener("click", ({ target }) => {
  const open = target.getAttribute("aria-expanded") === "false";
  target.setAttribute("aria-expanded", open);
  for (const fold of folds) fold.open = open;
});
