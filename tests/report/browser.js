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
  ["three", "thirty", "real"].forEach(checkAnyPage);
  expect("hacked", "hacked" in window, false);
  expect("hostile name", page("three").querySelector(".devices").textContent.includes(
         "</" + "script></svg><img class=evil src=x onerror=top.hacked=1>\"'&amp;"), true);
  checkCases();
  checkRanking();
  checkWithoutScript();
  document.querySelector("pre").textContent = failures.join("\n") || "passed";
});
