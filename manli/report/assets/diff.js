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

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#change-"]');
  if (!link) return;
  event.preventDefault();
  goToStop(document.querySelector(link.hash));
});

const stepInMeaning = (step) => goToStop(neighbour(stops, currentStop, step, (stop) => stop.matches(".changed, .added, .deleted")));
onSteps((step) => goToStop(neighbour(stops, currentStop, step)));
onKeys({ N: () => stepInMeaning(1), P: () => stepInMeaning(-1) });

document.getElementById("unfold")?.addEventListener("click", ({ target }) => {
  const open = target.getAttribute("aria-expanded") === "false";
  target.setAttribute("aria-expanded", open);
  for (const fold of folds) fold.open = open;
});
