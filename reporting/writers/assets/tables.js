// Sorts a table by the column whose heading is clicked.
"use strict";

const byText = new Intl.Collator("en", { numeric: true }).compare;

// Cells with no value stay last in both directions.
function compareCells(a, b, numeric, direction) {
  if (!numeric) return direction * byText(a.textContent, b.textContent);
  const [x, y] = [a, b].map((cell) => parseFloat(cell.dataset.v));
  return isNaN(x) || isNaN(y) ? isNaN(x) - isNaN(y) : direction * (x - y);
}

function sortBy(heading) {
  const table = heading.closest("table");
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const column = heading.cellIndex;
  const numeric = heading.classList.contains("n");
  const rows = [...table.tBodies[0].rows];
  rows.sort((a, b) => compareCells(a.cells[column], b.cells[column], numeric, direction));
  table.tBodies[0].append(...rows);
}

for (const control of document.querySelectorAll("thead button")) {
  control.onclick = () => sortBy(control.parentElement);
}
