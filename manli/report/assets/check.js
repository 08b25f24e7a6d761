// The check page's behaviour: choosing a claim shows its evidence in the source.

let currentClaim = null;
let shownSentence = 0;

// Where the source's pane can stop for a claim: the words that it conflicts with, then its other
// sentences. The marks of one sentence make one stop.
function stopsOf(claim, source) {
  const marks = (name) => all(`[data-${name}~="${claim.dataset.claim}"]`, source);
  const [evidence, disputed] = [marks("claims"), marks("disputes")];
  const stops = new Map();
  for (const mark of [...disputed, ...evidence]) {
    if (!stops.has(mark.dataset.sentence)) stops.set(mark.dataset.sentence, mark);
  }
  return { evidence, disputed, stops: [...stops.values()] };
}

function whereabouts(claim, count) {
  const name = `Claim ${claim.dataset.claim}`;
  if (!count) return `${name}: nothing in the source comes close`;
  const what = claim.matches(".neutral") ? "closest sentence" : "evidence";
  return count > 1 ? `${name}: ${what} ${shownSentence + 1} of ${count}. Choose it again for the next.` : `${name}: its ${what} is lit in the source`;
}

// Choosing the same claim again goes on to its next sentence, unless a sentence was clicked.
function showEvidence(claim, clicked) {
  const card = claim.closest("article");
  const source = card.querySelector(".source .scroller");
  const { evidence, disputed, stops } = stopsOf(claim, source);
  shownSentence = claim === currentClaim && stops.length ? (shownSentence + 1) % stops.length : 0;
  if (source.contains(clicked)) shownSentence = stops.findIndex((stop) => stop.dataset.sentence === clicked.dataset.sentence);
  currentClaim?.removeAttribute("aria-current");
  currentClaim = claim;
  claim.setAttribute("aria-current", "true");
  markOnly("current", [claim]);
  markOnly("evidence", [...evidence, ...all(`.whole [data-claims~="${claim.dataset.claim}"]`, card)]);
  markOnly("disputed", disputed);
  statusLine.textContent = whereabouts(claim, stops.length);
  if (stops.length) centreIn(source, stops[shownSentence]);
  return stops[shownSentence];
}

function goToClaim(claim, clicked = null) {
  if (!claim) return;
  reveal(claim);
  claim.focus({ preventScroll: true });
  const evidence = showEvidence(claim, clicked);
  if (evidence) reveal(evidence);
}

document.addEventListener("click", ({ target }) => {
  if (selecting()) return;
  const mark = target.closest("[data-claims]");
  if (!mark) return goToClaim(target.closest(".claim"));
  const numbers = mark.dataset.claims.split(" ");
  const cites = (claim) => numbers.includes(claim.dataset.claim);
  goToClaim(neighbour(all(".claim", mark.closest("article")), currentClaim, 1, cites), mark);
});

document.addEventListener("keydown", (event) => {
  if (!event.target.matches(".claim") || !["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  goToClaim(event.target);
});

onSteps((step) => goToClaim(neighbour(all("article:not([hidden]) .claim"), currentClaim, step)));

for (const claim of all(".claim")) fill(claim, { role: "button", tabindex: 0 }, []);
