// Returns a function that searches for a word, or null if the report holds no documents.
function startSearch(openTopic) {
  const PAGE = 10;
  const SHOWN_LENGTH = 420;
  const { rows, notice } = JSON.parse(byId("search-data").textContent);
  if (!rows.length) return null;
  const [query, theme, results, more] = ["query", "theme", "results", "more"].map(byId);
  let lowered = null;
  let matches = [];
  let terms = [];

  function pieces(text) {
    const quoted = terms.map((term) => term.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
    const pattern = new RegExp(`(${quoted.join("|") || "(?!)"})`, "iu");
    const place = text.length > SHOWN_LENGTH ? text.search(pattern) : 0;
    const start = place > 200 ? text.indexOf(" ", place - 120) + 1 : 0;
    const begin = start > place || (place > 200 && !start) ? Math.max(0, place - 60) : start;
    const limit = begin + SHOWN_LENGTH;
    const space = limit < text.length ? text.lastIndexOf(" ", limit) : 0;
    const end = space > limit - 30 ? space : limit;
    return `${begin ? "… " : ""}${text.slice(begin, end)}${end < text.length ? " …" : ""}`.split(pattern);
  }

  function showMore() {
    const next = matches.slice(results.children.length, results.children.length + PAGE);
    for (const [about, id, text] of next) {
      const j = placeOf.get(id);
      const aside = id === null ? "Unassigned" : chip(titleOf(report.topics[j]), () => openTopic(j));
      results.append(quotation(about, aside, pieces(text.normalize())));
    }
    more.hidden = results.children.length === matches.length;
  }

  function isChosen(id) {
    const parent = id === null ? null : report.topics[placeOf.get(id)].parent;
    return ["all", String(id), parent !== null && String(parent)].includes(theme.value);
  }

  function search() {
    // Words in quotes must stand together.
    const typed = query.value.normalize().toLowerCase().matchAll(/["“”]([^"“”]+)["“”]?|[^\s"“”]+/g);
    terms = [...typed].map(([word, phrase]) => phrase ?? word);
    if (terms.length) lowered ??= rows.map(([, , text]) => text.normalize().toLowerCase());
    matches = rows.filter(
      ([, id], i) =>
        isChosen(id) &&
        terms.every((term) => lowered[i].includes(term)),
    );
    const among = rows.length < (report.parts ?? report.documents) ? " in the sample" : "";
    byId("found").textContent = `${whole(matches.length)} of ${whole(rows.length)} ${say("documents")}${among}`;
    results.replaceChildren();
    showMore();
  }

  byId("sample").textContent = notice;
  byId("sample").hidden = !notice;
  theme.append(
    element("option", { value: "all" }, "All"),
    ...byShare
      .flatMap((j) => [j, ...childrenOf(j)])
      .map((j) => report.topics[j])
      .map((topic) => element("option", { value: topic.id }, (topic.parent === null ? "" : "\u2003") + titleOf(topic))),
    element("option", { value: "null" }, "Unassigned"),
  );
  query.addEventListener("input", search);
  theme.addEventListener("change", search);
  more.addEventListener("click", showMore);
  search();
  return (word) => {
    [query.value, theme.value] = [word, "all"];
    search();
    query.focus({ preventScroll: true });
    byId("search").scrollIntoView();
  };
}
