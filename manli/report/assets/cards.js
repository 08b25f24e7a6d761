// Searching and ordering a page of many pairs.

const cards = all("article");
const searchBox = document.getElementById("search");
const searchedTexts = new Map();

// Letter case, accents and white space make no difference to a search.
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/\s+/g, " ").trim();

function searchedText(card) {
  if (!searchedTexts.has(card)) {
    searchedTexts.set(card, folded(all(".searched", card).map((node) => node.textContent).join(" ")));
  }
  return searchedTexts.get(card);
}

function search() {
  const words = folded(searchBox.value).split(" ").filter(Boolean);
  for (const card of cards) card.hidden = !words.every((word) => searchedText(card).includes(word));
  const [found, total] = [cards.filter((card) => !card.hidden), cards].map(({ length }) => length.toLocaleString("en"));
  document.getElementById("found").textContent = words.length ? `${found} of ${total} pairs` : "";
}

if (searchBox) {
  searchBox.addEventListener("input", search);
  onKeys({ "/": () => searchBox.focus() });
  document.getElementById("order").addEventListener("change", ({ target: { value } }) => {
    const ordered = value === "written" ? cards : [...cards].sort((a, b) => a.dataset[value] - b.dataset[value]);
    fill(document.querySelector("main"), {}, ordered);
  });
}
