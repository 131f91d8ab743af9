// The table of terms: searching, filtering, sorting and the CSV file.

const CLASS_NAMES = {
  NOUN: "Nouns", PROPN: "Names", VERB: "Verbs", ADJ: "Adjectives", ADV: "Adverbs",
  PRON: "Pronouns", ADP: "Adpositions", AUX: "Auxiliaries", DET: "Determiners", NUM: "Numbers",
  CCONJ: "Coordinators", SCONJ: "Subordinators", PART: "Particles", INTJ: "Interjections",
};
const MOST_PATTERNS = 12;
const ROWS_AT_ONCE = 60;
const rowOfTerm = new WeakMap();
const termOfRow = new WeakMap();

function columns() {
  const { comparison, table } = state;
  const hasCounts = comparison.sides[1].words !== null;
  const sides = ["target", "reference"].map((role, side) => ({
    name: `${role}_pm`,
    title: comparison.sides[side].name,
    help: `Per million words in ${comparison.sides[side].name}`,
    unit: "per million",
    write: decimal,
    className: `count side-${side}`,
    ...(hasCounts && { name: role, help: `Occurrences in ${comparison.sides[side].name}`, unit: "count", write: whole }),
  }));
  return [
    { name: "name", title: "Term", help: "The commonest spelling" },
    ...sides,
    { name: "log_ratio", title: "Log ratio", help: "1 is twice as often, 2 four times", write: decimal, className: "optional" },
    { name: "adjusted_log_ratio", title: "Adjusted", help: "The log ratio of like with like", write: decimal, className: "optional" },
    { name: "score", title: "Score", help: table.scoreTitle, write: decimal },
    { name: "q", title: "q", help: "The false discovery rate", write: probability, className: "optional" },
  ].filter(({ name }) => table.terms.some((term) => (term[name] ?? null) !== null));
}

function passesFilters(term) {
  const pattern = byId("pattern").value;
  const isSignificant = !byId("significant").checked || term.significant !== false;
  return isSignificant && (!pattern || term.pattern === pattern);
}

const typed = () => folded(byId("search").value);

/** Tests for the very term that was typed, the strictest first. */
function exactTests() {
  const query = typed();
  const base = query.split(" ").map((word) => baseForms.get(word) ?? word).join(" ");
  return [
    (term) => term.spellings.includes(query),
    (term) => term.inflected.includes(query) || term.spellings.includes(base),
  ];
}

/** The terms that hold what was typed, or that it is a form of. */
function found(table) {
  const [query, [, isForm]] = [typed(), exactTests()];
  return table.terms.filter((term) =>
    term.spellings.some((text) => text.includes(query))
    || term.inflected.some((text) => text.startsWith(query))
    || isForm(term));
}

const exactMatch = (terms) => exactTests().map((test) => terms.find(test)).find(Boolean);

const alphabet = new Intl.Collator();

function inOrder(one, other) {
  const { column, descending } = state.sort;
  const [first, second] = [one[column], other[column]];
  if (first === null || second === null) return (first === null) - (second === null);
  const order = column === "name" ? alphabet.compare(first, second) : (first > second) - (first < second);
  return (descending ? -order : order) || one.rank - other.rank;
}

function sortBy(column) {
  const isAgain = state.sort.column === column;
  state.sort = { column, descending: isAgain ? !state.sort.descending : !["name", "q"].includes(column) };
  showRows();
}

/** What depends on the table alone: its headers and its filters. */
function showHeaders() {
  const { table } = state;
  const headers = columns().map(({ name, title, help, unit, className }) => {
    const header = element("th", className, button("", () => sortBy(name), title));
    if (unit) header.append(element("small", "", unit));
    header.scope = "col";
    header.title = help;
    header.dataset.column = name;
    return header;
  });
  byId("terms").tHead.replaceChildren(element("tr", "", ...headers));
  if (!headers.some((header) => header.dataset.column === state.sort.column)) {
    state.sort = { column: "score", descending: true };
  }

  const uses = new Map();
  for (const { pattern } of table.terms) if (pattern) uses.set(pattern, (uses.get(pattern) ?? 0) + 1);
  const patterns = [...uses.keys()].sort((one, other) => uses.get(other) - uses.get(one));
  byId("pattern").replaceChildren(
    new Option(table.kind === "words" ? "All parts of speech" : "All patterns", ""),
    ...patterns.slice(0, MOST_PATTERNS).map((pattern) =>
      new Option(Object.hasOwn(CLASS_NAMES, pattern) ? CLASS_NAMES[pattern] : pattern, pattern)),
  );
  byId("pattern").hidden = patterns.length < 2;
  byId("significant-label").hidden = table.significant === null;
}

function makeRow(term, shown) {
  const name = element("button", "", element("bdi", "", term.name));
  name.type = "button";
  name.tabIndex = -1;
  const cells = shown.slice(1).map(({ name, write, className }) =>
    element("td", className === "optional" ? className : "", term[name] === null ? "–" : write(term[name])));
  const row = element("tr", `side-${term.side}`, element("td", "", name), ...cells);
  rowOfTerm.set(term, row);
  termOfRow.set(row, term);
  return row;
}

function showRows() {
  const { comparison, table, sort } = state;
  state.listed = found(table).filter(passesFilters).sort(inOrder);
  byId("terms").tBodies[0].replaceChildren();
  growRows();
  byId("scroller").scrollTop = 0;
  for (const header of byId("terms").querySelectorAll("th")) {
    header.ariaSort = header.dataset.column !== sort.column ? null : sort.descending ? "descending" : "ascending";
  }
  comparison.tables.forEach((each, number) => {
    const choice = byId("tables").children[number];
    choice.setAttribute("aria-pressed", each === table);
    choice.lastChild.textContent = whole(found(each).length);
  });
  const noun = table.name.toLowerCase();
  const held = table.terms.length < table.candidates
    ? `This page holds ${whole(table.terms.length)} of the ${whole(table.candidates)} ${noun} that were ranked: the most distinctive and the commonest.`
    : `This page holds all the ${noun}${table.minCount > 1 ? ` that occur at least ${table.minCount} times` : ""}.`;
  const count = state.listed.length;
  const matches = count === table.terms.length ? "" : count ? `${whole(count)} listed. ` : "No match. ";
  byId("listed").textContent = matches + held;
  byId("missing").hidden = Boolean(count) || !typed();
  byId("missing").textContent = found(table).length ? "The filters hide every match." : `No match. ${held}`;
  markRow();
}

/** Rows are made as they come into view, so that a long table opens at once. */
function growRows(least = 0) {
  const body = byId("terms").tBodies[0];
  const shown = columns();
  const more = state.listed.slice(body.rows.length, Math.max(body.rows.length, least) + ROWS_AT_ONCE);
  body.append(...more.map((term) => makeRow(term, shown)));
}

/** One row takes the Tab key: the chosen one, or else the first. Arrow keys move from there. */
function markRow() {
  const body = byId("terms").tBodies[0];
  const chosen = body.rows[state.listed.indexOf(state.chosen)];
  body.querySelector("[aria-current]")?.removeAttribute("aria-current");
  body.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
  chosen?.setAttribute("aria-current", true);
  (chosen ?? body.rows[0])?.querySelector("button").setAttribute("tabindex", 0);
  return chosen;
}

function showChosenRow() {
  const at = state.listed.indexOf(state.chosen);
  if (at >= byId("terms").tBodies[0].rows.length) growRows(at);
  const row = markRow();
  if (!row) return;
  const scroller = byId("scroller");
  const top = row.offsetTop - scroller.scrollTop;
  if (top < byId("terms").tHead.offsetHeight || top + row.offsetHeight > scroller.clientHeight) {
    scroller.scrollTop = row.offsetTop - scroller.clientHeight / 2;
  }
}

function csvCell(value) {
  if (value === null) return "";
  if (typeof value !== "string") return String(value).replace("Infinity", "inf");
  // An apostrophe keeps a spreadsheet from running the cell as a formula.
  return `"${value.replace(/^('*[=+\-@\t\r])/, "'$1").replaceAll('"', '""')}"`;
}

function saveTable() {
  const { group } = state.comparison;
  const names = [...(group === null ? [] : ["group"]), ...content.csvColumns];
  const rows = state.listed.map((term) => names.map((name) => csvCell({ group, ...term }[name])));
  // Without the byte-order mark, Excel would misread anything but ASCII.
  const text = `\ufeff${[names, ...rows].map((row) => row.join(",")).join("\n")}\n`;
  download(`keyness-${state.table.kind}.csv`, "text/csv;charset=utf-8", text);
}
