const { topics, trends } = report;
// One group has nothing to differ from.
const groups = report.groups?.labels.length > 1 ? report.groups : null;
const tabs = new Map();
const searchFor = startSearch(openTopic);

function removeSection(id) {
  byId(id).remove();
  document.querySelector(`nav a[href="#${id}"]`).remove();
}

const heading = (text, id) => element("h4", id ? { id } : {}, text);

const wordChips = (words) =>
  element(
    "div",
    { class: "chips" },
    words.map((word) =>
      searchFor ? chip(word, () => searchFor(word)) : element("span", { class: "chip" }, word),
    ),
  );

const topicChip = (j, after = "") => chip(titleOf(topics[j]) + after, () => openTopic(j));

function qualityOf(topic) {
  const returned = `${topic.verdict}, ${Math.round(100 * topic.returned)}% of refits`;
  return element(
    "dl",
    { class: "figures" },
    figure("Share", percent(topic.share)),
    topic.anchor !== null && figure("Anchor word", topic.anchor),
    topic.coherence !== null && figure("Coherence", topic.coherence.toFixed(2)),
    topic.verdict !== null && figure("Stability", returned, topic.verdict),
  );
}

function showTopic(j) {
  const topic = topics[j];
  const panel = byId("topic");
  for (const [own, tab] of tabs) {
    tab.setAttribute("aria-selected", own === j);
    tab.tabIndex = own === j ? 0 : -1;
  }
  for (const chart of panel.querySelectorAll(".js-plotly-plot")) Plotly.purge(chart);
  const chart = (text) => element("div", { role: "img", "aria-label": text });
  const words = chart(`${say("Most frequent words")}: ${topic.frequent.map(([word]) => word).join(", ")}`);
  const [trend, byGroup] = [chart("Share over time"), chart("Share in each group")];
  const neighbours = topic.neighbours.map((id) => topicChip(placeOf.get(id)));
  const subtopics = childrenOf(j).map((child) => topicChip(child, ` · ${percent(topics[child].share)}`));
  const tableOf = ({ labels, figures }, name) =>
    foldedTable([name, "Share (interval)"], labels.map((text, i) => [text, withInterval(figures[j][i])]));
  const quotations = topic.documents.map(({ about, share, pieces }) =>
    quotation(about, `${percent(share)} this topic`, pieces),
  );
  const caution = say("This topic seldom returns when the documents are resampled. Do not build on it.");
  const content = element(
    "div",
    {},
    element("h3", {}, titleOf(topic)),
    qualityOf(topic),
    topic.verdict === "fragile" && element("p", { class: "notice" }, caution),
    topic.parent !== null && [heading("Part of"), topicChip(placeOf.get(topic.parent))],
    subtopics.length > 0 && [heading("Subtopics"), element("div", { class: "chips" }, subtopics)],
    element(
      "div",
      { class: "pair" },
      element("div", {}, heading(say("Frequent words")), words),
      element(
        "div",
        {},
        heading(say("Distinctive words")),
        wordChips(topic.distinctive),
        topic.seeds.length > 0 && [heading("Seeded with"), wordChips(topic.seeds)],
        neighbours.length > 0 && [heading("Occurs with"), element("div", { class: "chips" }, neighbours)],
      ),
    ),
    trends && [heading("Over time", "topic-trend"), trend, tableOf(trends, "Period")],
    groups && [heading(`By ${groups.by}`, "topic-groups"), byGroup, tableOf(groups, groups.by)],
    quotations.length > 0 && [heading(say("Best documents")), element("ol", { class: "documents" }, quotations)],
  );
  panel.replaceChildren(content);
  panel.setAttribute("aria-labelledby", tabs.get(j).id);
  drawWords(words, topic.frequent);
  if (trends) drawTrend(trend, j, 230);
  if (groups) drawIntervals(byGroup, groups.labels, groups.figures[j].map((cell, g) => [[g, cell]]));
}

function setUnfolded(j, isUnfolded) {
  const children = childrenOf(j);
  if (children.length) tabs.get(j).setAttribute("aria-expanded", isUnfolded);
  for (const child of children) tabs.get(child).hidden = !isUnfolded;
}

function openTopic(j) {
  setUnfolded(placeOf.get(topics[j].parent) ?? j, true);
  showTopic(j);
  const [list, tab] = [byId("topic-list"), tabs.get(j)];
  list.scrollTop = tab.offsetTop - list.clientHeight / 2;
  tab.focus({ preventScroll: true });
  byId("topics").scrollIntoView();
}

// As in a tree, the right arrow unfolds a parent and the left one folds it.
function afterKey(j, key) {
  const parent = placeOf.get(topics[j].parent);
  if (key === "ArrowRight") {
    const wasUnfolded = tabs.get(j).getAttribute("aria-expanded") === "true";
    setUnfolded(j, true);
    return wasUnfolded ? childrenOf(j)[0] : j;
  }
  if (key === "ArrowLeft") {
    setUnfolded(j, false);
    return parent ?? j;
  }
  const listed = [...tabs.keys()].filter((own) => !tabs.get(own).hidden);
  const place = listed.indexOf(j);
  return listed[{ ArrowDown: place + 1, ArrowUp: place - 1, Home: 0, End: listed.length - 1 }[key]];
}

function tabFor(j) {
  const keydown = (event) => {
    const next = afterKey(j, event.key);
    if (next === undefined) return;
    event.preventDefault();
    showTopic(next);
    tabs.get(next).focus();
  };
  const click = () => {
    setUnfolded(j, tabs.get(j).getAttribute("aria-expanded") !== "true");
    showTopic(j);
  };
  const { id, name, share, parent } = topics[j];
  const kind = parent === null ? {} : { class: "subtopic" };
  return element(
    "button",
    { type: "button", role: "tab", id: `topic-${id}`, "aria-controls": "topic", keydown, click, ...kind },
    element("span", { class: "number" }, String(id)),
    element("span", {}, name),
    element("span", { class: "number" }, percent(share)),
  );
}

function listTopics() {
  for (const j of byShare.flatMap((top) => [top, ...childrenOf(top)])) tabs.set(j, tabFor(j));
  byId("topic-list").append(...tabs.values());
  for (const j of byShare) setUnfolded(j, false);
}

const caveats = ({ footnote, warnings }) => [
  ...warnings.map((text) => element("p", { class: "notice" }, `Take care: ${text}.`)),
  ...(footnote ? [element("p", { class: "fine" }, footnote)] : []),
];

const adjustment = ({ controls }) =>
  controls.length ? ` The shares are those that ${say("documents")} alike in ${controls.join(" and ")} would have.` : "";

function showTrends() {
  // What the intervals leave of the range, so that noise is not put on show.
  const change = trends.figures.map(
    (cells) => Math.max(...cells.map((c) => c[1] ?? c[0])) - Math.min(...cells.map((c) => c[2] ?? c[0])),
  );
  const stated = report.findings.flatMap(({ findings }) => findings.filter(({ evidence }) => evidence === "trend"));
  const ranked = [...stated.map(({ topic }) => placeOf.get(topic)), ...[...byShare].sort((a, b) => change[b] - change[a])];
  const shown = [...new Set(ranked)].slice(0, 6);
  byId("trends-lead").textContent =
    `The topics that change most, with bands that hold the true share ${trends.confidence} of the time. ` +
    `Each topic's page has its own chart.${adjustment(trends)}`;
  const charts = shown.map((j) => element("div", { role: "img", "aria-label": `Trend of ${titleOf(topics[j])}` }));
  byId("trend-charts").append(
    ...shown.map((j, i) => element("div", {}, topicChip(j), charts[i])),
  );
  shown.forEach((j, i) => drawTrend(charts[i], j, 210));
  if (trends.changes) {
    const points = (number) => (number === null ? "" : number.toFixed(1));
    const rows = byShare.map((j) => [titleOf(topics[j]), ...trends.changes[j].map(points)]);
    byId("trends").append(foldedTable(["Topic", "Change along the best straight line, in points", "At least", "At most"], rows));
  }
  byId("trends").append(...caveats(trends));
}

function showGroups() {
  const differs = ([, , , isClear]) => isClear;
  const star = (cells) => (cells.some(differs) ? "* " : "");
  const names = byShare.map((j) => star(groups.figures[j]) + titleOf(topics[j]));
  const rows = byShare.map((j) => groups.figures[j].map((cell, group) => [group, cell]));
  byId("groups-lead").textContent =
    `Each topic's share by ${groups.by}, with lines that hold the true share ${groups.confidence} of the time. ` +
    `An asterisk marks a difference from ${groups.reference} that is too clear to be chance.` +
    `${adjustment(groups)}${groups.notDrawn}`;
  drawIntervals(byId("groups-chart"), names, rows, openTopic, byShare);
  const cellsOf = (j) => groups.figures[j].map((cell) => star([cell]) + withInterval(cell));
  byId("groups").append(
    foldedTable(["Topic", ...groups.labels], byShare.map((j) => [titleOf(topics[j]), ...cellsOf(j)])),
    ...caveats(groups),
  );
}

const finest = topics.length > byShare.length ? topics.slice(byShare.length) : topics;
const stable = finest.filter((topic) => topic.verdict === "stable").length;
const [kind, subtopicCount] = finest === topics ? ["topics", []] : ["subtopics", [figure("Subtopics", whole(finest.length))]];
byId("summary").append(
  figure("Documents", whole(report.documents)),
  ...(report.parts === null ? [] : [figure("Parts", whole(report.parts))]),
  figure("Words counted", whole(report.words)),
  figure("Topics", whole(byShare.length)),
  ...subtopicCount,
  ...(finest[0].verdict === null ? [] : [figure(`Stable ${kind}`, `${stable} of ${finest.length}`)]),
);
byId("methods").append(...report.methods.map((text) => element("p", {}, text)));
showFindings(openTopic);
listTopics();
showTopic(byShare[0]);
drawOverview(byId("overview-chart"), byShare, openTopic);
if (byShare.length > 2) drawMap(byId("map-chart"), openTopic);
else removeSection("map");
drawStructure(byId("structure-chart"));
if (trends) showTrends();
else removeSection("trends");
if (groups) showGroups();
else removeSection("groups");
if (!searchFor) removeSection("search");
