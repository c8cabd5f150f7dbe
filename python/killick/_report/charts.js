const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "triangle-down", "x", "cross"];
const GRID = "#e8edf2";
const isNarrow = () => window.innerWidth <= 760;

// Plotly reads a little HTML in its labels, links included.
function label(text, most = 80) {
  const letters = [...text];
  const short = letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
  return short.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function draw(target, traces, { xaxis, yaxis, ...rest }, onClick) {
  const axis = { fixedrange: true, automargin: true, zeroline: false, gridcolor: GRID };
  const layout = {
    font: { family: getComputedStyle(document.body).fontFamily, size: 13, color: "#1c2733" },
    margin: { l: 4, r: 12, t: 6, b: 6 },
    showlegend: false,
    dragmode: false,
    hovermode: "closest",
    hoverlabel: { bgcolor: "#fff", bordercolor: "#8e9aa6", font: { color: "#1c2733" } },
    xaxis: { ...axis, ...xaxis },
    yaxis: { ...axis, ...yaxis },
    ...rest,
  };
  target.style.height = `${rest.height}px`;
  const withHover = traces.map((trace) => ({ hoverinfo: "text", ...trace }));
  Plotly.newPlot(target, withHover, layout, { displayModeBar: false, responsive: true, typesetMath: false });
  if (onClick) target.on("plotly_click", ({ points }) => onClick(points[0].customdata));
}

const titled = (text) => ({ title: { text, font: { size: 12, color: "#566575" }, standoff: 8 } });
const SHARE_AXIS = { tickformat: ".1~%", ...titled("Average share") };

// Numbered rows keep two equal labels, or one that looks like a date, apart.
const rowAxis = (names, most) => ({
  tickvals: names.map((_, i) => i),
  ticktext: names.map((name) => `${label(name, most)} `),
  range: [names.length - 0.5, -0.5],
  showgrid: false,
});

function drawOverview(target, order, onClick) {
  const topics = order.map((j) => report.topics[j]);
  const largest = topics[0].share;
  const note = (topic) => percent(topic.share) + (topic.verdict === "fragile" ? " · fragile" : "");
  const bars = {
    type: "bar",
    orientation: "h",
    x: topics.map((topic) => topic.share),
    y: topics.map((_, i) => i),
    customdata: order,
    text: topics.map(note),
    textposition: "outside",
    cliponaxis: false,
    hovertext: topics.map((topic) => label(topic.words.join(", "), isNarrow() ? 36 : 90)),
    marker: { color: topics.map((topic) => (topic.verdict === "fragile" ? "#a9c3d6" : COLOURS[0])) },
  };
  const layout = {
    height: 60 + 28 * topics.length,
    bargap: 0.3,
    xaxis: { ...SHARE_AXIS, range: [0, largest * (isNarrow() ? 1.9 : 1.18)] },
    yaxis: rowAxis(topics.map(titleOf), isNarrow() ? 24 : 48),
  };
  draw(target, [bars], layout, onClick);
}

function drawWords(target, words) {
  const bars = {
    type: "bar",
    orientation: "h",
    x: words.map(([, chance]) => chance),
    y: words.map((_, i) => i),
    hovertext: words.map(([, chance]) => `${percent(chance)} of the topic's ${say("words")}`),
    marker: { color: COLOURS[0] },
  };
  const yaxis = rowAxis(words.map(([word]) => word), 20);
  const xaxis = { tickformat: ".1~%", ...titled(say("Share of the topic's words")) };
  draw(target, [bars], { height: 60 + 21 * words.length, xaxis, yaxis });
}

function drawMap(target, onClick) {
  const topics = report.topics.filter((topic) => topic.parent === null);
  const ends = topics.flatMap((topic) => topic.neighbours.flatMap((id) => [topic, topics[placeOf.get(id)], null]));
  const along = (list, axis) => list.map((topic) => topic && topic.point[axis]);
  const largest = Math.max(...topics.map((topic) => topic.share));
  const named = !isNarrow() && topics.length <= 40;
  const widest = named ? 52 : isNarrow() ? 36 : 44;
  const lines = {
    mode: "lines",
    x: along(ends, 0),
    y: along(ends, 1),
    line: { color: "#c5d0da", width: 1.3 },
    hoverinfo: "skip",
  };
  const places = { x: along(topics, 0), y: along(topics, 1) };
  const circles = {
    ...places,
    mode: "markers+text",
    customdata: topics.map((_, j) => j),
    text: topics.map((topic) => String(topic.id)),
    textfont: { color: "#fff", size: 11 },
    hovertext: topics.map((topic) => `${label(titleOf(topic), 40)}<br>${percent(topic.share)}`),
    marker: {
      size: topics.map((topic) => Math.max(19, widest * Math.sqrt(topic.share / largest))),
      color: COLOURS[0],
      opacity: 0.92,
      line: { color: "#fff", width: 1.5 },
    },
  };
  const names = {
    ...places,
    mode: "markers+text",
    text: topics.map((topic) => label(topic.name, 26)),
    textposition: "bottom center",
    textfont: { size: 12 },
    marker: { size: circles.marker.size, opacity: 0 },
    hoverinfo: "skip",
    cliponaxis: false,
  };
  const layout = {
    height: Math.min(isNarrow() ? 440 : 720, 160 + 28 * topics.length),
    margin: named ? { l: 50, r: 50, t: 6, b: 20 } : { l: 4, r: 4, t: 4, b: 4 },
    xaxis: { visible: false },
    yaxis: { visible: false },
  };
  draw(target, named ? [lines, names, circles] : [lines, circles], layout, onClick);
}

function drawStructure(target) {
  const { names, colours, layers, edges, groups } = report.structure;
  const traces = layers.map((shares, j) => ({
    x: edges,
    y: [...shares, shares.at(-1)],
    name: label(names[j], 30),
    stackgroup: "all",
    mode: "lines",
    line: { shape: "hv", width: 0 },
    fillcolor: colours[j],
    hoveron: "fills",
    text: label(names[j], 60),
  }));
  const border = ([, x]) => ({ type: "line", x0: x, x1: x, y0: 0, y1: 1, line: { color: "#fff", width: 2 } });
  const layout = {
    height: 380 + 21 * Math.ceil(names.length / (isNarrow() ? 1 : 3)),
    showlegend: true,
    legend: { orientation: "h", y: 1.02, yanchor: "bottom", traceorder: "normal", itemclick: false, itemdoubleclick: false },
    shapes: groups.slice(1).map(border),
    xaxis: {
      range: [0, edges.at(-1)],
      showgrid: false,
      tickvals: groups.map(([, start, end]) => (start + end) / 2),
      ticktext: groups.map(([name]) => `${label(name, 22)} `),
    },
    yaxis: { range: [0, 1], tickformat: ".0%", ...titled("Proportion") },
  };
  draw(target, traces, layout);
}

function drawTrend(target, j, height) {
  const { starts, labels, figures, setsScale } = report.trends;
  const cells = figures[j];
  const line = (part) => ({ x: starts, y: cells.map((cell) => cell[part] ?? cell[0]) });
  const band = { mode: "lines", line: { width: 0 }, hoverinfo: "skip" };
  const sound = cells.filter(([share], i) => setsScale[i] && share > 0);
  const highest = Math.max(...(sound.length ? sound : cells).map(([share]) => share));
  const top = Math.min(1.6 * highest, 1.05 * Math.max(...line(2).y));
  const traces = [
    { ...line(1), ...band },
    { ...line(2), ...band, fill: "tonexty", fillcolor: "rgba(0, 114, 178, 0.16)" },
    {
      ...line(0),
      mode: "lines+markers",
      line: { color: COLOURS[0], width: 2 },
      marker: { size: 4 },
      hovertext: cells.map((cell, i) => `${labels[i]}: ${withInterval(cell)}`),
    },
  ];
  const few = starts.length <= 6 ? { tickvals: starts, ticktext: labels.map((name) => name.replace(/–.*/, "–")) } : {};
  const xaxis = { type: "date", showgrid: false, ...titled("Date"), ...few };
  draw(target, traces, { height, xaxis, yaxis: { ...SHARE_AXIS, range: [0, top] } });
}

// Each row is a list of [group, cell], and each group has a colour.
function drawIntervals(target, names, rows, onClick, ids) {
  const { labels } = report.groups;
  const deepest = Math.max(...rows.map((row) => row.length));
  const traces = labels.map((name, group) => {
    const points = rows.flatMap((row, y) =>
      row.flatMap(([own, cell], i) =>
        own === group ? [{ cell, row: y, y: y + 0.78 * ((i + 0.5) / row.length - 0.5) }] : [],
      ),
    );
    const reach = (part) => points.map(({ cell }) => Math.abs((cell[part] ?? cell[0]) - cell[0]));
    return {
      mode: "markers",
      cliponaxis: false,
      name: label(name, 28),
      x: points.map(({ cell }) => cell[0]),
      y: points.map(({ y }) => y),
      customdata: points.map(({ row }) => ids?.[row]),
      error_x: { array: reach(2), arrayminus: reach(1), width: 0, color: COLOURS[group] },
      marker: { size: 8, color: COLOURS[group], symbol: SYMBOLS[group] },
      hovertext: points.map(({ cell }) => `${label(name, 28)}: ${withInterval(cell)}`),
    };
  });
  const stripe = (y) => ({
    type: "rect",
    layer: "below",
    xref: "paper",
    x0: 0,
    x1: 1,
    y0: y - 0.5,
    y1: y + 0.5,
    fillcolor: "rgba(86, 101, 117, 0.07)",
    line: { width: 0 },
  });
  const layout = {
    height: (deepest > 1 ? 100 : 64) + rows.length * (16 + 9 * deepest),
    showlegend: deepest > 1,
    legend: { orientation: "h", x: 1, xanchor: "right", y: 1, yanchor: "bottom" },
    xaxis: { ...SHARE_AXIS, rangemode: "tozero" },
    shapes: deepest > 1 ? rows.flatMap((_, y) => (y % 2 ? [] : [stripe(y)])) : [],
    yaxis: rowAxis(names, isNarrow() ? 22 : 48),
  };
  draw(target, traces, layout, onClick);
}
