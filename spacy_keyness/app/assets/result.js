// Any result of the library: its view, its charts and its pages, with each row leading on.

const PAGE_SIZE = 50;
const ALL_ROWS = 5000;
const NOTES_IN_VIEW = 2;

const RIGHT_TO_LEFT = /([\u0590-\u08ff](?:[\u0590-\u08ff\s\u200c]*[\u0590-\u08ff])?)/;

/** A line of English in which words that run from right to left do not draw its figures to them. */
const sentence = (tag, line) => element(tag, "", ...line.split(RIGHT_TO_LEFT).map((part, at) => (at % 2 ? isolated(part) : part)));

function noteList(notes) {
  const lines = (notes ?? []).map(plainly);
  const list = (some) => element("ul", "notes", ...some.map((line) => sentence("li", line)));
  if (lines.length <= NOTES_IN_VIEW + 1) return lines.length ? list(lines) : "";
  const more = fold("notes", `${lines.length - NOTES_IN_VIEW} more notes`, list(lines.slice(NOTES_IN_VIEW)));
  return element("div", "", list(lines.slice(0, NOTES_IN_VIEW)), more);
}

/** A view's cells come in the order of its rows, so each is the next row that goes by its text. */
function rowFinder(rows, namesOf) {
  let next = 0;
  return (text) => {
    for (let step = 0; step < rows.length; step++) {
      const at = (next + step) % rows.length;
      if (namesOf(rows[at]).includes(text)) return (next = at + 1), rows[at];
    }
  };
}

const termNames = ({ term, form }) => [term, form, form?.replace(/(^| )n'?t\b/gi, "$1not")];

function sectionTable({ title, columns, muted = [], empty }, lead) {
  const made = element("section", "table", title ? sentence("h2", plainly(title)) : "");
  const length = Math.max(0, ...columns.map(({ cells }) => cells.length));
  if (!length) return made.append(element("p", "faint", plainly(empty ?? "None."))), made;
  const leading = columns.find((column) => column.strong) ?? columns.find(({ header }) => ["period", "partner"].includes(header));
  const classOf = (column) => `${column.align}${column === leading ? " leading" : ""}`;
  const head = element("tr", "", ...columns.map((column) => element("th", classOf(column), VALUE_LABELS.get("measure")[column.header]?.replace(/.*\((.*)\)/, "$1") ?? column.header)));
  const body = element("tbody");
  for (let at = 0; at < length; at++) {
    body.append(element("tr", muted.includes(at) ? "muted" : "", ...columns.map((column) => {
      const text = column.cells[at] ?? "";
      const address = column === leading && lead?.(text);
      const shown = element("bdi", /^█+$/.test(text) ? "bar" : "", text);
      const content = address ? link(address, "", shown) : shown;
      if (address) content.dataset.key = `${title}-${at}`;
      return element("td", classOf(column), content);
    })));
  }
  const table = element("table", "", element("thead", "", head), body);
  made.append(element("div", "wide", title ? named(table, plainly(title)) : table));
  return made;
}

function pager(here, { page, total }, size, noun) {
  const pages = Math.ceil(total / size);
  if (pages <= 1) return "";
  const step = (label, to, isPossible) => {
    if (!isPossible) return element("span", "faint", label);
    const made = link(here.changed({ page: to }), "", label);
    made.dataset.key = `page-${label}`;
    return made;
  };
  const range = `${spelledOut(noun)}s ${whole((page - 1) * size + 1)}–${whole(Math.min(total, page * size))} of ${whole(total)}`;
  return named(element("nav", "pager", step("First", 1, page > 1), step("Previous", page - 1, page > 1),
    element("span", "", range), step("Next", page + 1, page < pages), step("Last", pages, page < pages)), "Pages");
}

const CHART_LABELS = { all: "All four", zipf: "Zipf’s law", z_r: "Averaged" };

/** A chart is drawn once it is in view, and so never holds up the table. */
function chartPart(here, analysis, o, offered) {
  // Several charts in one are too small to start with.
  const names = offered.toSorted((one, other) => (one === "all") - (other === "all"));
  const [place, colours] = [element("div", "chart"), sideColours(here)];
  let [chart, drawn, turn] = [names.includes(here.choices.chart) ? here.choices.chart : names[0], "", 0];
  const buttons = names.map((name) => button("", () => (here.keep({ chart: (chart = name) }), show()), CHART_LABELS[name] ?? spelledOut(name)));
  const status = element("div");
  const made = element("figure", "figure", element("div", "controls minor",
    names.length > 1 ? element("div", "switch", ...buttons) : "", saveChart(here, analysis, () => ({ o, chart, colours }))), place, status);
  function show() {
    buttons.forEach((each, at) => each.setAttribute("aria-pressed", names[at] === chart));
    if (drawn === chart) return;
    drawn = chart;
    const own = ++turn;
    status.replaceChildren();
    waiting(status, "Drawing…", async () => {
      const spec = await here.ask(`${analysis}/chart`, o, { chart, colours });
      if (own === turn) await draw(place, spec);
    });
  }
  const watcher = new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && show(), { rootMargin: "400px" });
  watcher.observe(made);
  here.signal.addEventListener("abort", () => watcher.disconnect());
  return made;
}

/**
 * Asks for a result and shows it under `form`, which gets any error.
 * `lead(row, answer)` is the address that a row leads to, and `body(answer)` replaces the tables.
 */
async function showResult(here, form, how = {}) {
  const { analysis = here.analysis, o = here.options, size = PAGE_SIZE, lead, names = termNames } = how;
  const place = element("div", "result");
  (how.place ?? here.place).append(place);
  here.usable();
  const page = Math.max(1, Math.floor(here.choices.page) || 1);
  const answer = await waiting(place, "Counting…", () => here.ask(analysis, o, { page, size }), form ? (error) => form.complain(error) : undefined);
  if (!answer) return;
  const { view, rows, charts = [] } = answer;
  const find = rowFinder(lead ? rows : [], names);
  const leadFrom = (text) => {
    const row = find(text);
    return row && lead(row, answer);
  };
  // A table whose rows are all on other pages is not empty.
  const sections = view.sections.filter(({ columns }) => answer.total <= size || columns[0]?.cells.length);
  const body = how.body?.(answer) ?? element("div", "tables", ...sections.map((section) => sectionTable(section, leadFrom)));
  const chart = charts.length && rows.length && how.chart !== "none" ? chartPart(here, analysis, o, charts) : "";
  const paging = () => pager(here, answer, size, how.noun ?? "row");
  const main = element("div", "rows", body, paging(), element("div", "legend faint", ...plainLines(view.footer).map((line) => element("p", "", line))));
  const heading = element("div", "heading", ...plainLines(view.heading).map((line) => sentence("p", line)));
  place.append(element("div", "above", heading, rows.length ? saveTable(here, analysis, o) : ""), noteList(answer.notes));
  if (how.chart === "first") place.append(chart, main);
  else if (how.chart === "folded") place.append(main, chart && fold("chart", how.chartTitle ?? "Chart", chart));
  else place.append(element("div", chart && "beside", main, chart));
  place.append(sources(answer));
  return answer;
}
