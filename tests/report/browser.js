// Uses the pages of browser.c as a reader would, and writes "passed" or what failed.
"use strict";

const failures = [];
const page = (id) => document.getElementById(id).contentDocument;
const visible = (table) => [...table.tBodies[0].rows].filter((row) => row.offsetHeight > 0);
const column = (table, index) => visible(table).map((row) => row.cells[index].textContent);

function expect(what, found, wanted) {
  if (JSON.stringify(found) !== JSON.stringify(wanted))
    failures.push(`${what}: ${JSON.stringify(found)}, not ${JSON.stringify(wanted)}`);
}

function search(id, words) {
  const input = page(id).querySelector("input");
  input.value = words;
  input.dispatchEvent(new Event("input"));
}

function checkAnyPage(id) {
  const root = page(id).documentElement;
  for (const open of [false, true]) {
    for (const fold of root.querySelectorAll("details")) fold.open = open;
    expect(`${id}: overflow at 390 px`, root.scrollWidth - root.clientWidth, 0);
  }
  expect(`${id}: what loads`, root.querySelectorAll("[src], link, object, embed, image, use").length, 0);
  expect(`${id}: URLs in styles`,
         [...root.querySelectorAll("style")].some((style) => /url\(|@import/.test(style.textContent)), false);
  const links = [...root.querySelectorAll("[href]")].map((link) => link.getAttribute("href"));
  expect(`${id}: links that leave`, links.filter((to) => to[0] !== "#" || !root.querySelector(to)), []);
  const ids = [...root.querySelectorAll("[id]")].map((element) => element.id);
  expect(`${id}: ids used twice`, ids.length - new Set(ids).size, 0);
  expect(`${id}: markup from a file`, root.querySelectorAll(".evil, [onerror]").length, 0);
  expect(`${id}: scripts`, root.querySelectorAll("script").length, 1);
}

function checkCases() {
  const table = page("three").querySelector(".cases table");
  const time = table.tHead.rows[0].cells[2];
  expect("rows", visible(table).length, 37);
  search("three", "  CPU SOFTWARE ");
  expect("count", page("three").querySelector("output").textContent, "12 of 37 cases");
  const times = ["0.9 ns", "7.20 ns", "57.6 ns", "461 ns", "1.00 us", "3.69 us", "4.00 us", "10.0 us", "29.5 us",
                 "236 us", "1.89 ms"];
  time.querySelector("button").click();
  expect("ascending", [time.ariaSort, ...column(table, 2)], ["ascending", ...times, "-"]);
  time.querySelector("button").click();
  expect("descending", [time.ariaSort, ...column(table, 2)], ["descending", ...times.reverse(), "-"]);
  search("three", "read memory");
  expect("two words", column(table, 4), ["100 GB/s", "300 GB/s", "100 TB/s"]);
  search("three", "(.*");
  expect("no match", visible(table).length, 0);
  search("three", "");
  expect("rows again", visible(table).length, 37);
}

function found(id, words) {
  search(id, words);
  const ids = column(page(id).querySelector(".cases table"), 0);
  search(id, "");
  return ids;
}

function checkSearch() {
  const read = "memory/read/bytes=134217728", back = "memory/read_back/bytes=134217728";
  const [half, brain, tiled] = ["f16,n=64", "bf16,n=64", "f16,n=640,tile_n=64"].map((a) => `reduce/shared/type=${a}`);
  for (const [words, ids] of [
         ["memory/read bytes=128Mi", [read]], ["memory/read/bytes=128Mi", [read]], [read, [read]],
         ["bytes=2^27", [read, back]], ["128 MiB", [read, back]], ["memory/rea 128mi", [read, back]],
         ["back", [back]], ["bytes=128", []], ["f16", [half, tiled]], ["bf16", [brain]], ["type=b", [brain]],
         ["n=64", [half, brain]], ["n=6", []], ["n=64,type=f16", [half]], ["\\ [ - $", []]])
    expect(`search for ${words}`, found("similar", words), ids);

  // Whatever Headlines calls a case finds that case. Its rate shows that it is the right one.
  const table = page("real").querySelector(".cases table");
  const rate = [...table.tHead.rows[0].cells].findIndex((title) => title.textContent === "Rate");
  const headlines = [...page("real").querySelector("#headlines ~ .table").querySelectorAll("td.n")];
  expect("headlines to search for", headlines.length > 5, true);
  for (const cell of headlines) {
    const words = cell.querySelector("small").textContent.split(";")[0];
    search("real", words);
    expect(`search for ${words}`, column(table, rate), [cell.querySelector("b").textContent]);
  }
  search("real", "");
}

// Returns what is written in an element of a drawing, which leaves out what only a mouse can reveal.
const written = (text) => [...text.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE)
                              .map((node) => node.data).join("");
const box = (element) => element.getBoundingClientRect();
const middle = (element) => (box(element).left + box(element).right) / 2;

function checkCosts() {
  const costs = [["pipeline", "2.00 ms"], ["first dispatch", "30.0 ms"], ["dispatch", "5.00 us"],
                 ["round trip", "60.0 us"], ["execution", "70.0 us"]];
  const chart = page("similar").getElementById("chart-kernels");
  const texts = [...chart.querySelectorAll("svg text")];
  const name = texts.find((text) => written(text) === "subgroup/costly");
  const firstRow = texts.find((text) => written(text).includes("/"));
  const figures = texts.filter((text) => text !== name && box(text).top === box(name).top);
  const titleOver = (figure) =>
      texts.filter((text) => box(text).bottom <= box(firstRow).top && text.getAttribute("text-anchor") === "middle" &&
                             Math.abs(middle(text) - middle(figure)) < 2).map(written).join(" ");
  expect("costs in the chart", figures.map((figure) => [titleOver(figure), written(figure)]), costs);

  const table = page("similar").querySelector(".cases table");
  const row = visible(table).find((row) => row.cells[0].textContent === "subgroup/costly/n=1");
  const titles = [...table.tHead.rows[0].cells].map((title) => title.textContent.toLowerCase());
  const cellUnder = (name) => row.cells[titles.findIndex((title) => title.startsWith(name))];
  expect("costs in the table", costs.map(([name]) => [name, cellUnder(name)?.textContent]), costs);
  for (const words of [chart.querySelector("p"), page("similar").querySelector("#cases + p")])
    expect("why execution can be longer", words.textContent.includes("can exceed a round trip, because"), true);

  const boxes = [...page("real").querySelectorAll("#chart-kernels svg text")].map((text) => [written(text), box(text)]);
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
  expect("texts of the chart that overlap",
         boxes.filter(([, a], i) => boxes.slice(0, i).some(([, b]) => overlap(a, b))).map(([text]) => text), []);
}

// Whether all of the element's width is on the screen, with nothing drawn over it.
function isInView(element) {
  const {left, right, top} = box(element);
  return [left + 2, right - 2].every((x) => element.contains(element.ownerDocument.elementFromPoint(x, top + 4)));
}

// Returns the texts in which a line ends between two letters or digits.
function brokenWords(elements) {
  const broken = [];
  for (const element of elements) {
    const walker = element.ownerDocument.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const range = element.ownerDocument.createRange();
    while (walker.nextNode()) {
      for (const word of walker.currentNode.data.matchAll(/[a-z\d]+/gi)) {
        range.setStart(walker.currentNode, word.index);
        range.setEnd(walker.currentNode, word.index + word[0].length);
        if (new Set([...range.getClientRects()].map((rect) => rect.top)).size > 1) broken.push(element.textContent);
      }
    }
  }
  return broken.slice(0, 5);
}

function checkScrolling(id, selector) {
  const frame = page(id).querySelector(selector), table = frame.querySelector("table");
  frame.scrollIntoView();
  frame.scrollTop = 0;
  frame.scrollLeft = frame.scrollWidth;
  expect(`${id}: the table scrolls`, frame.scrollLeft > 0, true);
  const name = visible(table)[0].cells[0];
  expect(`${id}: the name stays`, isInView(name), true);
  expect(`${id}: the name leaves room`, name.offsetWidth < 0.55 * frame.clientWidth, true);

  // Shift and Tab go backwards, towards the titles and the names.
  for (const fold of frame.querySelectorAll("details")) fold.open = false;
  const controls = [...frame.querySelectorAll("button, summary")].reverse().slice(-120);
  const hidden = controls.filter((control) => {
    control.focus();
    return !isInView(control);
  });
  expect(`${id}: covered focus`, hidden.slice(0, 5).map((control) => control.textContent), []);
}

function checkNarrowScreen() {
  checkScrolling("real", ".cases");
  checkScrolling("three", ".cases");
  checkScrolling("shown", ".figures:has(th:nth-child(8))");
  checkScrolling("thirty", ".rows");
  expect("names that the chart cuts short",
         [...page("real").querySelectorAll("#chart-kernels text")].map(written).filter((text) => text.includes("...")), []);
  expect("broken names", brokenWords(page("real").querySelectorAll("tbody th, .tiles small")), []);
}

function checkRanking() {
  const table = page("thirty").querySelector(".rows table");
  const read = table.tHead.rows[0].cells[1].querySelector("button");
  for (const first of ["100 GB/s", "2.70 TB/s"]) {
    read.click();
    expect("first", column(table, 1)[0].slice(0, first.length), first);
    expect("last", column(table, 0)[29], "CPU software");
  }
}

function checkWithoutScript() {
  expect("plain: rows", visible(page("plain").querySelector(".cases table")).length, 37);
  expect("plain: dead controls",
         [...page("plain").querySelectorAll("input, button")].filter((control) => control.offsetHeight).length, 0);
}

addEventListener("load", () => {
  ["three", "thirty", "real", "shown"].forEach(checkAnyPage);
  expect("hacked", "hacked" in window, false);
  expect("hostile name", page("three").querySelector(".devices").textContent.includes(
         "</" + "script></svg><img class=evil src=x onerror=top.hacked=1>\"'&amp;"), true);
  checkCases();
  checkSearch();
  checkCosts();
  checkNarrowScreen();
  checkRanking();
  checkWithoutScript();
  document.querySelector("pre").textContent = failures.join("\n") || "passed";
});
