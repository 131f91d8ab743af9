// The explorer's table: its filters, its rows and its CSV file.

/** `change(edit)` applies an edit to the state, and `pick(term)` chooses a term. */
function explorerTable(state, change, pick, hooks) {
  const CLASS_NAMES = new Map(Object.entries({
    NOUN: "Nouns", PROPN: "Names", VERB: "Verbs", ADJ: "Adjectives", ADV: "Adverbs",
    PRON: "Pronouns", ADP: "Adpositions", AUX: "Auxiliaries", DET: "Determiners", NUM: "Numbers",
    CCONJ: "Coordinators", SCONJ: "Subordinators", PART: "Particles", INTJ: "Interjections",
  }));
  const MOST_PATTERNS = 12;
  const ROWS_AT_ONCE = 60;

  const pattern = element("select", "pattern");
  pattern.setAttribute("aria-label", "Part of speech");
  const significant = Object.assign(element("input", "significant"), { type: "checkbox" });
  const significantLabel = element("label", "", significant, " Significant only");
  const filters = element("div", "controls minor", pattern, significantLabel);
  if (hooks.downloads !== false) filters.append(button("plain save-table", save, "Download CSV"));
  const [head, body] = [element("thead"), element("tbody")];
  const scroller = element("div", "scroller", element("table", "terms", head, body));
  const status = element("p", "faint listed");
  status.setAttribute("role", "status");
  let columns, shownTable, shownRows = [];

  function columnsOf({ comparison: { sides }, table, terms }) {
    const hasCounts = sides[1].words !== null;
    const counts = ["target", "reference"].map((role, number) => ({
      title: sides[number].name,
      className: `count side-${number}`,
      ...(hasCounts
        ? { name: role, help: `Occurrences in ${sides[number].name}`, unit: "count", write: whole }
        : { name: `${role}_pm`, help: `Per million ${table.unit} in ${sides[number].name}`, unit: "per million", write: decimal }),
    }));
    return [
      { name: "name", title: "Term", help: "The commonest spelling" },
      ...counts,
      { name: "log_ratio", title: "Log ratio", help: "1 is twice as often, 2 four times", write: decimal, className: "optional" },
      { name: "adjusted_log_ratio", title: "Adjusted", help: "The log ratio of like with like", write: decimal, className: "optional" },
      { name: "score", title: "Score", help: table.scoreTitle, write: decimal },
      { name: "q", title: "q", help: "The false discovery rate", write: probability, className: "lesser" },
    ].filter(({ name }) => terms.some((term) => (term[name] ?? null) !== null));
  }

  function sortBy(name) {
    const first = ["name", "q"].includes(name) ? name : `-${name}`;
    change(() => (state.sort = state.sort !== first ? first : first === name ? `-${name}` : name));
  }

  /** What depends on the table alone. */
  function showHeaders() {
    columns = columnsOf(state);
    const headers = columns.map(({ name, title, help, unit, className }) => {
      // A name such as author=Hamilton takes two short lines, and leaves the terms their room.
      const lines = title.split(/(?<=^[^=]+=)/).flatMap((line) => [element("br"), isolated(line)]).slice(1);
      const header = element("th", className, button("", () => sortBy(name), ...lines));
      if (unit) header.append(element("small", "", unit));
      header.dataset.column = name;
      return Object.assign(header, { scope: "col", title: help });
    });
    head.replaceChildren(element("tr", "", ...headers, ...(hooks.rowAction ? [element("td")] : [])));

    const uses = new Map();
    for (const term of state.terms) if (term.pattern) uses.set(term.pattern, (uses.get(term.pattern) ?? 0) + 1);
    const commonest = [...uses.keys()].sort((one, other) => uses.get(other) - uses.get(one)).slice(0, MOST_PATTERNS);
    const offered = [...new Set([...commonest, state.pattern])].filter(Boolean);
    pattern.replaceChildren(
      new Option(state.table.kind === "words" ? "All parts of speech" : "All patterns", ""),
      ...offered.map((each) => new Option(CLASS_NAMES.get(each) ?? each, each)),
    );
    pattern.hidden = offered.length < 2 && !state.pattern;
    significantLabel.hidden = state.table.significant === null;
  }

  function rowOf(term) {
    const name = Object.assign(element("button", "name", isolated(term.name)), { type: "button" });
    const cells = columns.slice(1).map(({ name, write, className, unit }) =>
      element("td", unit ? "" : className, term[name] === null ? "–" : write(term[name])));
    if (hooks.rowAction) cells.push(element("td", "action", hooks.rowAction(term) ?? ""));
    return tabbable(element("tr", `side-${term.side}`, element("td", "", name), ...cells), false);
  }

  /** One row takes the Tab key, and the arrow keys move from there. */
  function tabbable(row, isChosen) {
    for (const control of row.querySelectorAll("button, a, input, select")) control.tabIndex = isChosen ? 0 : -1;
    if (isChosen) row.setAttribute("aria-current", true);
    else row.removeAttribute("aria-current");
    return row;
  }

  /** Rows are made as they come into view, so that a long table opens at once. */
  const grow = (least = 0) =>
    body.append(...shownRows.slice(body.rows.length, Math.max(body.rows.length, least) + ROWS_AT_ONCE).map(rowOf));

  function markChosen(mustShow) {
    const at = shownRows.indexOf(state.chosen);
    if (mustShow && at >= body.rows.length) grow(at);
    for (const row of body.querySelectorAll("[aria-current]")) tabbable(row, false);
    const row = body.rows[at];
    if (row) tabbable(row, true);
    body.querySelector(".name")?.setAttribute("tabindex", at === 0 || !row ? 0 : -1);
    if (row && mustShow) bringIntoView(row);
  }

  function bringIntoView(row) {
    const top = row.offsetTop - scroller.scrollTop;
    if (top < head.offsetHeight || top + row.offsetHeight > scroller.clientHeight) {
      scroller.scrollTop = row.offsetTop - scroller.clientHeight / 2;
    }
  }

  function show(before) {
    const { table, listed, sort } = state;
    if (table !== shownTable) showHeaders();
    const isSame = table === shownTable && listed.length === shownRows.length && listed.every((term, at) => term === shownRows[at]);
    [shownTable, shownRows] = [table, listed];
    if (!isSame) {
      body.replaceChildren();
      grow();
      scroller.scrollTop = 0;
    }
    pattern.value = state.pattern;
    significant.checked = state.significant;
    for (const header of head.querySelectorAll("th")) {
      const order = { [header.dataset.column]: "ascending", [`-${header.dataset.column}`]: "descending" }[sort];
      if (order) header.setAttribute("aria-sort", order);
      else header.removeAttribute("aria-sort");
    }
    const isAll = listed.length === state.terms.length;
    status.textContent = (isAll ? "" : `${listed.length ? whole(listed.length) : "None"} listed. `) + table.held;
    // Whoever sorts wants to see the top.
    markChosen(!before || before.sort === sort);
  }

  const focus = () => body.querySelector("[aria-current] .name, .name[tabindex='0']")?.focus();

  function save() {
    const cell = (value) => {
      if (value === null) return "";
      if (typeof value !== "string") return String(value).replace("Infinity", "inf");
      // An apostrophe keeps a spreadsheet from running the cell as a formula.
      return `"${value.replace(/^('*[=+\-@\t\r])/, "'$1").replaceAll('"', '""')}"`;
    };
    const { group, sides } = state.comparison;
    const named = { group, target_name: sides[0].name, reference_name: sides[1].name };
    const names = [...(group === null ? [] : ["group"]), ...state.content.csvColumns, "target_name", "reference_name"];
    const rows = state.listed.map((term) => names.map((name) => cell(name in named ? named[name] : term[name])));
    // Without the byte-order mark, Excel would misread anything but ASCII.
    const text = `\ufeff${[names, ...rows].map((row) => row.join(",")).join("\n")}\n`;
    download(`${downloadName(state, state.table.kind)}.csv`, "text/csv;charset=utf-8", text);
  }

  const termOf = (event) => shownRows[event.target.closest("tr")?.sectionRowIndex];
  pattern.addEventListener("change", () => change(() => (state.pattern = pattern.value)));
  significant.addEventListener("change", () => change(() => (state.significant = significant.checked)));
  body.addEventListener("click", (event) => !event.target.closest(".action") && termOf(event) && pick(termOf(event)));
  body.addEventListener("keydown", (event) => {
    if (!event.target.matches("button")) return;
    const term = shownRows[stepFrom(event, shownRows.indexOf(termOf(event)), shownRows.length)];
    if (!term) return;
    change(() => state.choose(term));
    focus();
  });
  body.addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && bringIntoView(target.closest("tr")));
  scroller.addEventListener("scroll", () => {
    if (scroller.scrollTop + 3 * scroller.clientHeight <= scroller.scrollHeight) return;
    grow();
    markChosen(false);
  });
  return { nodes: [filters, scroller, status], show, focus };
}

function downloadName({ comparison }, what) {
  const name = comparison.sides[0].name.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-").slice(0, 60);
  return `keyness-${name}-${what}`.replace(/-+/g, "-");
}
