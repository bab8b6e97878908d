// Sorting, searching, and keeping names and the focus readable. The page is whole without them.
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

// Headlines write a size as 128Mi and ids write it as 134217728, so both sides of a search get the second form.
function searchForm(text) {
  return text.toLowerCase()
      .replace(/(?<![\w.])(\d{1,20}) ?([kmg])ib?(?!\w)/g,
               (_, count, unit) => BigInt(count) << BigInt(10 * (1 + "kmg".indexOf(unit))))
      .replace(/(?<![\w.])2\^(\d\d?)(?!\w)/g, (_, power) => 1n << BigInt(power));
}

// Returns a pattern for text that has `word` at the start of one of its own words, so f16 does not find bf16.
// The word may be unfinished, but a number at its end may not, so n=64 does not find n=640.
function wordPattern(word, texts) {
  const letter = /[=/]/.test(word) ? "[\\p{L}\\d_]" : "[\\p{L}\\d]";
  const start = /^[\p{L}\d]/u.test(word) ? `(?<!${letter})` : "";
  const body = start + word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  // A whole kernel or axis means only itself, so memory/read does not also find memory/read_back.
  const whole = new RegExp(`${body}(?!${letter}|\\.\\d)`, "u");
  if (/[=/]./.test(word) && texts.some((text) => whole.test(text))) return whole;
  return new RegExp(/(^|=)-?[\d.]*\d$/.test(word) ? `${body}(?!\\.?\\d)` : body, "u");
}

// A row stays if it has every word. The table follows the box.
function offerSearch(box) {
  const input = box.querySelector("input");
  const rows = [...box.nextElementSibling.querySelector("tbody").rows];
  const texts = rows.map((row) => searchForm([...row.cells].map((cell) => cell.textContent).join(" ")));
  const search = () => {
    const words = searchForm(input.value).match(/[^\s,;]+/g) || [];
    const patterns = words.map((word) => wordPattern(word, texts));
    let shown = 0;
    rows.forEach((row, i) => {
      row.hidden = !patterns.every((pattern) => pattern.test(texts[i]));
      shown += !row.hidden;
    });
    box.querySelector("output").textContent = `${shown} of ${rows.length} cases`;
  };
  input.addEventListener("input", search);
  search();
  box.hidden = false;
}

// A long id then wraps after a slash or a comma, and not inside a word or a number. A part that is still long
// may also wrap after its "=" or a "_". A unit such as GB/s stays whole.
function markBreaks(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  for (const node of nodes) {
    const parts = node.data.split(/(?<=,)(?=\S)|(?<=\/)(?=\w[\w=])/)
                      .flatMap((part) => /\S{21}/.test(part) ? part.split(/(?<=[=_])/) : [part]);
    if (parts.length > 1)
      node.replaceWith(...parts.flatMap((part) => [document.createElement("wbr"), part]).slice(1));
  }
}

// A browser scrolls the focus into a table's frame, where the titles or the first column may still cover it.
function keepFocusInView(frame) {
  const GAP = 4; // This leaves room for the outline.
  const isSticky = (element, side) => {
    const style = getComputedStyle(element);
    return style.position === "sticky" && style[side] !== "auto";
  };
  frame.addEventListener("focusin", ({target}) => {
    const cell = target.closest("th, td");
    if (!cell || !target.matches(":focus-visible")) return;
    const head = frame.querySelector("thead");
    const title = head.rows[0].cells[cell.cellIndex], name = cell.parentNode.cells[0];
    const box = (element) => element.getBoundingClientRect();
    if (cell !== name) {
      const right = box(frame).left + frame.clientLeft + frame.clientWidth;
      frame.scrollLeft += Math.max(0, box(target).right + GAP - right);
      if (isSticky(name, "left")) frame.scrollLeft -= Math.max(0, box(name).right + GAP - box(target).left);
    }
    if (cell === title) return;
    target.scrollIntoView({block: "nearest", inline: "nearest"});
    if (isSticky(title, "top")) frame.scrollTop -= Math.max(0, box(title).bottom + GAP - box(target).top);
    // On a narrow screen, some titles stick to the window instead.
    if (isSticky(head, "top")) scrollBy(0, -Math.max(0, box(head).bottom + GAP - box(target).top));
  });
}

document.querySelectorAll("tbody th, .table:not(.cases) td small").forEach(markBreaks);
document.querySelectorAll(".search").forEach(offerSearch);
document.querySelectorAll(".table.cases table, .table.rows table").forEach(offerSorting);
document.querySelectorAll(".table").forEach(keepFocusInView);
