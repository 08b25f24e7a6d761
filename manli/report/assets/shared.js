"use strict";
// What the three pages have in common. Users' text only ever enters as text nodes.

const bar = document.getElementById("bar");
const statusLine = document.getElementById("status");
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) node.append(child);
  return node;
}

const html = (name, attributes, ...children) => fill(document.createElement(name), attributes, children);

// Gives a class to these nodes and takes it from those that had it. They are remembered, since
// searching a large page for them would slow every move of the pointer.
const marked = new Map();
function markOnly(name, nodes) {
  for (const node of marked.get(name) ?? []) node.classList.remove(name);
  marked.set(name, nodes);
  for (const node of nodes) node.classList.add(name);
}

const measureBar = () => document.documentElement.style.setProperty("--bar-height", `${bar.offsetHeight}px`);

// Scrolls no further than needed, and clear of the bar, whose height may just have changed.
function reveal(node, block = "nearest") {
  measureBar();
  node.scrollIntoView({ block });
}

// Scrolls a pane, and not the page around it, until the node is in its middle.
function centreIn(pane, node) {
  const [outer, inner] = [pane, node].map((each) => each.getBoundingClientRect());
  pane.scrollTop += inner.top - outer.top - Math.max(pane.clientHeight - inner.height, 0) / 2;
}

// Runs `actions[key]`, unless the key is meant for the browser or for a field.
function onKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const taken = event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input, select");
    if (taken || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}

// The keys and the buttons for next and previous call `move` with 1 or -1.
function onSteps(move) {
  const [next, previous] = [() => move(1), () => move(-1)];
  onKeys({ n: next, j: next, p: previous, k: previous });
  document.getElementById("next").addEventListener("click", next);
  document.getElementById("previous").addEventListener("click", previous);
}

// The wanted item after or before `current`, going round at the ends.
function neighbour(items, current, step, wanted = () => true) {
  const ordered = step > 0 ? items : [...items].reverse();
  const after = ordered.indexOf(current) + 1;
  return [...ordered.slice(after), ...ordered.slice(0, after)].find(wanted);
}

// A click that ends a selection of text is not meant for what lies under it.
const selecting = () => !getSelection().isCollapsed;

document.body.classList.add("live");
new ResizeObserver(measureBar).observe(bar);
