// What the reader's clicks and keys do.

const isStacked = () => byId("detail").offsetTop > byId("scroller").offsetTop;

function choose(term) {
  state.chosen = term ?? null;
  showChosenRow();
  markChart();
  return showDetail();
}

/** As `choose`, and where the details stand below the table, brings them into view. */
function pick(term) {
  choose(term);
  if (isStacked()) byId("detail").scrollIntoView();
}

const firstListed = () => state.listed.slice(0, 10).find((each) => each.significant) ?? state.listed[0];

function openTable(comparison, table, term) {
  if (comparison !== state.comparison || !byId("tables").children.length) {
    const choices = comparison.tables.map((each) =>
      button("", () => openTable(comparison, each), each.name, element("small")));
    byId("tables").replaceChildren(...choices);
  }
  Object.assign(state, { comparison, table });
  if (byId("group")) byId("group").value = content.comparisons.indexOf(comparison);
  showHeaders();
  showRows();
  state.chosen = term ?? exactMatch(state.listed) ?? firstListed() ?? null;
  showChosenRow();
  return Promise.all([showChart(), showDetail()]);
}

/** Opens a term that the search or the filters may hide. */
function reveal(comparison, table, term) {
  byId("search").value = "";
  byId("significant").checked = false;
  openTable(comparison, table, term);
  byId("detail").focus({ preventScroll: true });
  byId(isStacked() ? "detail" : "explore").scrollIntoView();
}

/** Goes to the table with the very term, or else to one with any match. The open table comes first. */
function search() {
  const { comparison, table, chosen } = state;
  const tables = [table, ...comparison.tables];
  const exact = exactMatch(tables.flatMap((each) => each.terms));
  const best = tables.find((each) => (exact ? each.terms.includes(exact) : found(each).length));
  if (best && best !== table) return openTable(comparison, best);
  showRows();
  const next = exactMatch(state.listed) ?? (state.listed.includes(chosen) ? chosen : firstListed());
  return next === chosen ? markChart() : choose(next);
}

function focusRow(term) {
  if (!term) return;
  choose(term);
  rowOfTerm.get(term).querySelector("button").focus();
}

/** Where a key moves to in a list; undefined if it is no such key. */
function stepFrom(event, at, length) {
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8, End: length, Home: -length }[event.key];
  if (step === undefined) return undefined;
  event.preventDefault();
  return Math.max(0, Math.min(at + step, length - 1));
}

const on = (id, type, listener) => byId(id)?.addEventListener(type, listener);

on("overview", "click", (event) => {
  const named = event.target.closest(".term")?.dataset;
  if (!named) return;
  const comparison = content.comparisons[named.comparison];
  const table = comparison.tables[named.table];
  reveal(comparison, table, table.terms[named.term]);
});
on("group", "change", (event) => {
  const comparison = content.comparisons[event.target.value];
  openTable(comparison, comparison.tables.find((table) => table.kind === state.table.kind));
});
on("search", "input", search);
on("search", "keydown", (event) => {
  if (event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  focusRow(exactMatch(state.listed) ?? (typed() ? firstListed() : state.listed[0]));
});
for (const filter of ["pattern", "significant"]) {
  on(filter, "change", () => {
    showRows();
    showChart();
    if (typed() && !state.listed.includes(state.chosen)) choose(exactMatch(state.listed) ?? firstListed());
  });
}
on("terms", "click", (event) => {
  const term = termOfRow.get(event.target.closest("tr"));
  if (term) pick(term);
});
on("terms", "keydown", (event) => {
  const term = termOfRow.get(event.target.closest("tr"));
  if (term) focusRow(state.listed[stepFrom(event, state.listed.indexOf(term), state.listed.length)]);
});
on("scroller", "scroll", ({ target }) => {
  if (target.scrollTop + 3 * target.clientHeight > target.scrollHeight) growRows();
});
on("lines", "keydown", (event) => {
  const lines = [...byId("lines").querySelectorAll(".line")];
  lines[stepFrom(event, lines.indexOf(event.target), lines.length)]?.focus();
});
on("charts", "click", (event) => {
  state.chart = event.target.dataset.chart ?? state.chart;
  showChart();
});
on("chart", "click", async (event) => {
  const term = await termAt(event);
  if (term) pick(term);
});
on("chart", "pointermove", async (event) => event.pointerType === "mouse" && showTip(event, await termAt(event)));
on("chart", "pointerleave", (event) => showTip(event, null));
on("save-chart", "click", saveChart);
on("save-table", "click", saveTable);
on("back", "click", () => {
  byId("explore").scrollIntoView();
  byId("terms").querySelector("tbody [tabindex='0']")?.focus();
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target === byId("search")) return;
  event.preventDefault();
  byId("search").focus();
});

let lastShape = shape();
addEventListener("resize", () => {
  if (shape() === lastShape) return;
  lastShape = shape();
  showChart();
  showDetail();
});

await openTable(state.comparison, state.table);
document.body.dataset.state = "usable";
await showCurves();
document.body.dataset.state = "complete";
