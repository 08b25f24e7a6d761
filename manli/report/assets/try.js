// Shows one job's form at a time. The browser itself posts it, and puts the answer in the frame.

const result = document.querySelector("iframe");

function showJob(name) {
  for (const button of all("[data-job]")) button.setAttribute("aria-expanded", button.dataset.job === name);
  for (const form of all("form")) form.hidden = form.id !== name;
  result.hidden = true;
}

for (const button of all("[data-job]")) button.addEventListener("click", () => showJob(button.dataset.job));

document.addEventListener("submit", ({ target }) => {
  statusLine.textContent = target.id === "align" ? "Working…" : "Working… The first time, the judge has to load.";
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
});
result.addEventListener("load", () => {
  result.hidden = !statusLine.textContent && result.hidden;
  statusLine.textContent = "";
});

showJob("align");
