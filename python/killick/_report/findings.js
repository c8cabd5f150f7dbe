// The opening sentences. Each topic's name links to the chart that bears its sentence out.
function showFindings(openTopic) {
  const item = ({ topic: id, says, evidence }) => {
    const j = placeOf.get(id);
    const { name, verdict } = report.topics[j];
    const click = (event) => {
      event.preventDefault();
      openTopic(j);
      if (evidence !== "topic") byId(`topic-${evidence}`).scrollIntoView();
    };
    const target = evidence === "topic" ? `#topic-${id}` : `#topic-${evidence}`;
    const caution = verdict === "fragile" && element("span", { class: "fragile" }, " This topic is fragile.");
    return element("li", {}, element("a", { href: target, click, dir: "auto" }, name), ` ${says}`, caution);
  };
  for (const { heading, findings, note } of report.findings) {
    byId("findings").append(element("h3", {}, heading));
    if (findings.length) byId("findings").append(element("ul", {}, findings.map(item)));
    if (note) byId("findings").append(element("p", { class: findings.length ? "fine" : "lead" }, note));
  }
}
