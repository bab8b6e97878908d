// Sorting and searching. The page is whole without them.
"use strict";

// Text sorts as people expect: n=64 comes before n=128.
const byText = new Intl.Collator("en", {numeric: true}).compare;

function sortKey(row, column, numeric) {
  const cell = row.cells[column];
  const missing = numeric && !("value" in cell.dataset);
  return {
    row,
    // Whatever the direction, gaps come after figures, and software devices after hardware.
    rank: 2 * ("unranked" in row.cells[0].dataset) + missing,
    unit: cell.dataset.unit || "",
    value: numeric ? Number(cell.dataset.value || 0) : cell.textContent,
  };
}

function sortBy(table, title) {
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const numeric = rows.some((row) => "value" in row.cells[title.cellIndex].dataset);
  const sign = title.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const keys = rows.map((row) => sortKey(row, title.cellIndex, numeric));
  keys.sort((a, b) => a.rank - b.rank || byText(a.unit, b.unit) ||
                      sign * (numeric ? a.value - b.value : byText(a.value, b.value)));
  for (const other of title.parentNode.cells) other.removeAttribute("aria-sort");
  title.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  // Taking rows out one by one is slow in a long table.
  body.replaceChildren();
  for (const key of keys) body.append(key.row);
}

function offerSorting(table) {
  for (const title of table.tHead.rows[0].cells) {
    const button = document.createElement("button");
    button.type = "button";
    button.append(...title.childNodes);
    title.append(button);
    title.addEventListener("click", () => sortBy(table, title));
  }
}

// A row stays if it has every word.
function offerSearch(box, table) {
  const input = box.querySelector("input");
  const rows = [...table.tBodies[0].rows];
  const texts = rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase());
  const search = () => {
    const words = input.value.toLowerCase().split(/\s+/);
    let shown = 0;
    rows.forEach((row, i) => {
      row.hidden = !words.every((word) => texts[i].includes(word));
      shown += !row.hidden;
    });
    box.querySelector("output").textContent = `${shown} of ${rows.length} cases`;
  };
  input.addEventListener("input", search);
  search();
  box.hidden = false;
}

// A long id then wraps between its axes, not inside a number. Under a label, the id is the cell's note.
function markBreaks(header) {
  const cell = header.querySelector("small") || header;
  const parts = cell.textContent.match(/[^,/]*[,/]|.+/g) || [];
  cell.replaceChildren(...parts.flatMap((part) => [part, document.createElement("wbr")]));
}

document.querySelectorAll(".cases tbody th").forEach(markBreaks);
offerSearch(document.querySelector(".search"), document.querySelector(".cases table"));
document.querySelectorAll(".table.cases table, .table.rows table").forEach(offerSorting);
