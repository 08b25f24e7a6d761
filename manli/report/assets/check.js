// The check page's behaviour: choosing a claim shows its evidence in the source, and the claims
// can be filtered by verdict.

let currentClaim = null;
let shownSentence = 0;
const backButton = document.getElementById("back");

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
  backButton.hidden = false;
  if (stops.length) centreIn(source, stops[shownSentence]);
  return stops[shownSentence];
}

function goToClaim(claim, clicked = null) {
  if (!claim) return;
  if (claim.closest(".filtered")) showOnly("all");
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

backButton.addEventListener("click", () => {
  const claim = listed(".claim").includes(currentClaim) ? currentClaim : listed(".claim")[0];
  if (!claim) return scrollTo(0, 0);
  reveal(claim, "start");
  claim.focus({ preventScroll: true });
});

const VERDICTS = { contradiction: "contradicted", neutral: "not supported", entailment: "supported" };
const FILTERS = { all: "all verdicts", flagged: "flagged", ...VERDICTS, unanswered: "nothing to check" };
const filter = html("select", { id: "filter", "aria-label": "Show only", autocomplete: "off" },
  Object.entries(FILTERS).map(([value, name]) => html("option", { value }, name)));
const noMatch = html("p", { id: "no-match", class: "note", role: "status", hidden: "" }, "Nothing on the page matches.");
const isListed = (node) => !node.closest(".filtered, [hidden]");
const listed = (selector) => all(`main ${selector}`).filter(isListed);
const bold = (number) => html("b", {}, number.toLocaleString("en"));

function showOnly(wanted) {
  filter.value = wanted;
  const fits = (verdict) => wanted === "all" || wanted === verdict || (wanted === "flagged" && verdict !== "entailment");
  for (const entry of all(".entry")) entry.classList.toggle("filtered", !fits(entry.dataset.verdict));
  for (const card of cards) {
    const stays = wanted === "all" || card.querySelector(wanted === "unanswered" ? ".unanswered" : ".entry:not(.filtered)");
    card.classList.toggle("filtered", !stays);
  }
  recount();
}

// The counts at the top are always those of the list below, whatever is searched for or filtered.
function recount() {
  const shownOf = (selector) => {
    const [shown, total] = [listed(selector).length, all(`main ${selector}`).length];
    return shown === total ? [bold(total)] : [bold(shown), ` of ${total.toLocaleString("en")}`];
  };
  const plural = (selector, noun) => ` ${noun}${all(`main ${selector}`).length === 1 ? "" : "s"}`;
  const entries = listed(".entry");
  const shares = Object.entries(VERDICTS)
    .map(([verdict, words]) => [entries.filter((entry) => entry.dataset.verdict === verdict).length, words])
    .filter(([count]) => count)
    .flatMap(([count, words], k) => [k ? ", " : ": ", bold(count), ` ${words}`]);
  const [pairs, skipped] = all("#summary > span");
  pairs.replaceChildren(...shownOf("article"), plural("article", "pair"));
  if (document.querySelector("article.skipped")) skipped.replaceChildren(...shownOf("article.skipped"), " skipped");
  document.getElementById("unanswered")?.replaceChildren(...shownOf(".unanswered"), " with nothing to check");
  document.getElementById("tally").replaceChildren(...shownOf(".entry"), plural(".entry", "claim"), ...shares);
  noMatch.hidden = listed("article").length > 0;
}

if (all(".entry, .unanswered").length > 1) {
  document.getElementById("controls").append(filter);
  filter.addEventListener("change", () => showOnly(filter.value));
}
document.querySelector("main").before(noMatch);
searchBox?.addEventListener("input", recount);

onSteps((step) => goToClaim(neighbour(listed(".claim"), currentClaim, step)));

for (const claim of all(".claim")) fill(claim, { role: "button", tabindex: 0 }, []);
