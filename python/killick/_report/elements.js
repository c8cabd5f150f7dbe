"use strict";
// Users' text reaches the page only as text nodes.

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("report-data").textContent);
const placeOf = new Map(report.topics.map((topic, j) => [topic.id, j]));
const positions = report.topics.map((_, j) => j).sort((a, b) => report.topics[b].share - report.topics[a].share);
// Both are positions, from the largest down. Without parents, every topic is at the top.
const childrenOf = (j) => positions.filter((child) => report.topics[child].parent === report.topics[j].id);
const byShare = positions.filter((j) => report.topics[j].parent === null);
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const whole = (count) => count.toLocaleString("en-US");
const titleOf = (topic) => `${topic.id} · ${topic.name}`;
// For our own words, which a report on counts changes.
const say = (text) => Object.entries(report.terms).reduce((own, [old, now]) => own.replaceAll(old, now), text);

function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else made.setAttribute(name, value);
  }
  made.append(...children.flat().filter((child) => child !== null && child !== false));
  return made;
}

const chip = (text, click) => element("button", { type: "button", class: "chip", click }, text);

const figure = (name, value, kind = "") =>
  element("div", {}, element("dt", {}, say(name)), element("dd", { class: kind }, value));

// The pieces are plain and marked in turn.
function quotation(about, aside, pieces) {
  const text = pieces.map((piece, i) => (i % 2 ? element("mark", {}, piece) : piece));
  return element(
    "li",
    {},
    element("div", { class: "about" }, element("span", {}, about), aside),
    element("p", { dir: "auto" }, text),
  );
}

function foldedTable(header, rows) {
  const row = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));
  const table = element("table", {}, row("th", header), rows.map((cells) => row("td", cells)));
  return element(
    "details",
    {},
    element("summary", {}, "Show the figures"),
    element("div", { class: "scrolling", tabindex: 0 }, table),
  );
}

const withInterval = ([share, low, high]) =>
  share === null ? "" : low === null ? percent(share) : `${percent(share)} (${percent(low)} to ${percent(high)})`;
