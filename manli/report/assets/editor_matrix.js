// The editor's matrix, in which a click changes one link. The keyboard has a cursor in it.

const matrixNode = byId("matrix");
const MATRIX_HELP = "Click an empty cell to link it, again to make that possible, and again to unlink. One click unlinks any other link.";
let matrix = null;
let cursor = [0, 0];
const cellMarks = svg("g", {});
const cursorMark = svg("g", {});

const linkAt = ([i, j]) => linksAt.source[i].find((link) => link.target === j);
const inMatrix = () => document.activeElement === matrix?.cells;

function buildMatrix() {
  matrix = null;
  cursor = [0, 0];
  matrixNode.replaceChildren();
  if (matrixNode.hidden || !words.source.length || !words.target.length) return;
  // A finger needs larger cells.
  const zoom = isTouched() ? 1.7 : 1.1;
  matrix = matrixSheet(SIDES.map((side) => pair[side].tokens), [cellMarks, cursorMark], zoom);
  const name = "Matrix of links, source across and target down. The arrows move, and Space changes a link.";
  fill(matrix.cells, { tabindex: 0, role: "application", "aria-label": name }, []);
  matrixNode.append(html("p", { class: "note" }, MATRIX_HELP), matrix.sheet);
  matrix.cells.addEventListener("mousemove", (event) => lightCell(matrix.cellAt(event)));
  matrix.cells.addEventListener("mouseleave", () => lightCell(inMatrix() ? cursor : null));
  matrix.cells.addEventListener("focus", () => moveCursor(cursor, false));
  matrix.cells.addEventListener("blur", () => lightCell(null));
  matrix.cells.addEventListener("click", (event) => {
    const cell = matrix.cellAt(event);
    if (!cell) return;
    moveCursor(cell, false);
    cycle(cell);
  });
  matrix.cells.addEventListener("keydown", onMatrixKey);
}

function markMatrix() {
  if (!matrix) return;
  const box = (kind, [i, j], inset) => cellBox(kind, [i, i + 1], [j, j + 1], inset, { rx: 3 });
  const ends = (link) => [link.source, link.target];
  const strokes = pair.forbidden.map(([i, j]) => `M${i * CELL + 7} ${j * CELL + 7}l6 6m0-6l-6 6`);
  cellMarks.replaceChildren();
  fill(cellMarks, {}, [
    shifted.map((link) => box("shifted", ends(link), 0)),
    pair.links.map((link) => box(`link ${linkClasses([link])}`, ends(link), 3)),
    pair.links.filter((link) => link.by === "user").map((link) => cellDot(`pin ${link.kind}-pin`, ends(link), 2.5)),
    svg("path", { class: "forbidden", d: strokes.join("") }),
  ]);
  if (inMatrix()) moveCursor(cursor, false);
}

function cellFacts(cell) {
  const link = linkAt(cell);
  return `${phrases([{ source: cell[0], target: cell[1] }])}: ${link ? linkFacts(link) : "not linked"}`;
}

function lightCell(cell) {
  light(cell ? [cell[0]] : [], cell ? [cell[1]] : [], cell && linkAt(cell) ? [linkAt(cell)] : []);
  byId("about").textContent = cell ? cellFacts(cell) : "";
}

function moveCursor(cell, scroll) {
  cursor = cell;
  cursorMark.replaceChildren(cellBox("cursor", [cell[0], cell[0] + 1], [cell[1], cell[1] + 1], 0));
  lightCell(cell);
  byId("spoken").textContent = cellFacts(cell);
  showButtons();
  if (scroll) cursorMark.firstChild.scrollIntoView({ block: "nearest", inline: "nearest" });
}

// What the cell holds is looked at when its turn comes, so that two quick clicks are two steps.
function cycle(cell) {
  inTurn(() => {
    const link = linkAt(cell);
    const action = !link ? "sure" : link.by === "user" && link.kind === "sure" ? "possible" : "unlink";
    return step({ action, source: [cell[0]], target: [cell[1]] });
  }, pair.number);
}

function onMatrixKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const [[i, j], right, bottom] = [cursor, words.source.length - 1, words.target.length - 1];
  const next = {
    ArrowLeft: [Math.max(i - 1, 0), j], ArrowRight: [Math.min(i + 1, right), j],
    ArrowUp: [i, Math.max(j - 1, 0)], ArrowDown: [i, Math.min(j + 1, bottom)],
    Home: [0, j], End: [right, j],
  }[event.key];
  if (next) moveCursor(next, true);
  else if ([" ", "Enter"].includes(event.key)) cycle(cursor);
  else return;
  event.preventDefault();
}

function foldMatrix(hidden) {
  matrixNode.hidden = hidden;
  byId("fold").setAttribute("aria-expanded", !hidden);
  buildMatrix();
  markMatrix();
}

// Between the texts and the matrix, at the same word.
function crossOver() {
  if (inMatrix()) return focusWord(words.source[cursor[0]]);
  const place = placeOf(document.activeElement);
  if (matrixNode.hidden) foldMatrix(false);
  if (!matrix) return;
  const link = place && { source: 0, target: 0, [place.side]: place.token, ...linksAt[place.side][place.token][0] };
  matrix.cells.focus({ preventScroll: true });
  moveCursor(link ? [link.source, link.target] : cursor, true);
}

byId("fold").addEventListener("click", () => foldMatrix(!matrixNode.hidden));
