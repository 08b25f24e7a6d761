// Searching and ordering a page of many pairs.

const cards = all("article");
const searchBox = document.getElementById("search");
const searchedTexts = new Map();

const BRACKETS = { lrb: "(", rrb: ")", lsb: "[", rsb: "]", lcb: "{", rcb: "}" };

// Letter case, accents and the style of quotes and dashes make no difference to a search.
const folded = (text) => text.replace(/``|''|[“”„‟«»″]/g, '"').replace(/[‘’‚‛ʼ`´′]/g, "'")
  .normalize("NFKD").replace(/[\p{M}\p{Cf}]/gu, "").toLowerCase()
  .replace(/-([lr][rsc]b)-/g, (_, name) => BRACKETS[name]).replace(/[\p{Pd}−]+/gu, "-");

// Nor do the spaces that a tokenised text has round its punctuation: "ca n't ." is "can't."
const closedUp = (text) => text.replace(/\s+/g, " ").replace(/ ?([\p{P}\p{S}]|n't) ?/gu, (spaced, mark) => (
  mark === "n't" ? spaced.trimStart() : mark
)).trim();

function searchedText(card) {
  if (!searchedTexts.has(card)) {
    const texts = all(".searched", card).map((node) => node.dataset.words ?? node.textContent);
    searchedTexts.set(card, texts.map((text) => closedUp(folded(text))).join("\n"));
  }
  return searchedTexts.get(card);
}

// Words in double quotes must stand together. The marks round a word need not be in the text.
function wanted(query) {
  const terms = folded(query).match(/"[^"]*[^"\s][^"]*"|\S+/g) ?? [];
  return terms.map((term) => closedUp(term.replace(/^["'(]+|["'),.;:!?]+$/g, "") || term));
}

function search() {
  const words = wanted(searchBox.value);
  for (const card of cards) card.hidden = !words.every((word) => searchedText(card).includes(word));
  const [found, total] = [cards.filter((card) => !card.hidden), cards].map(({ length }) => length.toLocaleString("en"));
  document.getElementById("found").textContent = words.length ? `${found} of ${total} pairs` : "";
}

if (searchBox) {
  searchBox.addEventListener("input", search);
  // While a field has the focus, the page's keys are letters.
  searchBox.addEventListener("keydown", ({ key, isComposing }) => {
    if (!isComposing && (key === "Enter" || key === "Escape")) searchBox.blur();
  });
  onKeys({ "/": () => searchBox.focus() });
  const order = document.getElementById("order");
  // Arrows change the order step by step, so only a pointer's choice gives the keyboard back.
  let byPointer = false;
  order.addEventListener("pointerdown", () => (byPointer = true));
  order.addEventListener("keydown", ({ key }) => (key === "Escape" ? order.blur() : (byPointer = false)));
  order.addEventListener("change", ({ target: { value } }) => {
    if (byPointer) order.blur();
    const ordered = value === "written" ? cards : [...cards].sort((a, b) => a.dataset[value] - b.dataset[value]);
    fill(document.querySelector("main"), {}, ordered);
  });
}
