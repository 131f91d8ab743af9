// Search, filters, chart, table and the chosen term. Every change goes through one state.

/**
 * `content` is that of content.py. All `hooks` are optional:
 * - `state` to start from, as `onState(state)` gave it after a change;
 * - `detail(place, term, comparison, table)` fills the place under a term's figures;
 * - `rowAction(term)` gives a node for the end of a row;
 * - `missing(query, place, comparison)` adds to what is said when a search finds nothing, and
 *   `inexact(...)` when it finds only other terms;
 * - `tableFirst` puts the table above the chart;
 * - `downloads: false` hides the buttons for CSV and SVG.
 */
function explorer(root, content, hooks = {}) {
  const state = new ExplorerState(content, hooks.state ?? {});
  const table = explorerTable(state, change, pick, hooks);
  const chart = explorerChart(state, change, pick, hooks);
  const detail = explorerDetail(state, hooks, () => {
    root.scrollIntoView();
    table.focus();
  });

  const group = element("select", "group", ...content.comparisons.map((each) => new Option(each.group ?? "")));
  group.setAttribute("aria-label", "Group");
  group.hidden = state.comparison.group === null;
  const search = Object.assign(element("input", "search"), { type: "search", placeholder: "Search", autocomplete: "off", spellcheck: false, dir: "auto" });
  search.setAttribute("aria-label", "Search the terms");
  const kinds = state.comparison.tables.map(({ kind, name }) =>
    button("", () => change(() => state.open({ table: kind })), name, element("small")));
  const chooser = element("div", "switch kinds", ...kinds);
  chooser.setAttribute("role", "group");
  chooser.setAttribute("aria-label", "Kind of term");
  let [notice, noticed] = [element("div"), []];
  const parts = hooks.tableFirst ? [...table.nodes, chart.node] : [chart.node, ...table.nodes];
  const browser = element("div", "browser", element("div", "controls", group, search, chooser), notice, ...parts);
  root.replaceChildren(element("div", "explorer", element("div", "panes", browser, detail.node)), chart.tip);

  const isStacked = () => detail.node.offsetTop > browser.offsetTop + 1;

  /** Says why a search does not list the very term. */
  function showNotice() {
    const { typed, listed, comparison } = state;
    const now = [typed, state.table, state.pattern, state.significant];
    if (now.every((part, at) => part === noticed[at])) return;
    noticed = now;
    notice.replaceWith((notice = element("div", "missing")));
    const found = state.found();
    const hidden = listed.length ? state.exactAmong(found) : found[0];
    const elsewhere = comparison.tables.find((each) => each !== state.table && state.found(each).length);
    const say = (text, label, edit) => notice.append(element("p", "", text, " ", button("plain", () => {
      change(edit);
      search.focus();
    }, label)));
    if (hidden && !listed.includes(hidden)) {
      const lift = () => Object.assign(state, { pattern: "", significant: false, chosen: state.exactAmong(found) });
      say(listed.length ? "The filters hide that very term." : "The filters hide every match.", "Lift the filters", lift);
    } else if (typed && !listed.length && elsewhere) {
      say(`Not among the ${state.table.name.toLowerCase()}.`, `See the ${elsewhere.name.toLowerCase()}`, () => state.find(state.search));
    } else if (typed && !listed.length) {
      notice.append(element("p", "", `Not among the terms of this page. ${state.table.held}`));
      hooks.missing?.(state.search.trim(), notice, comparison);
    } else if (typed && !comparison.tables.some((each) => state.exactAmong(state.found(each)))) {
      hooks.inexact?.(state.search.trim(), notice, comparison);
    }
  }

  function show(before) {
    const { comparison } = state;
    paint(root, comparison.sides);
    group.selectedIndex = content.comparisons.indexOf(comparison);
    if (search.value !== state.search) search.value = state.search;
    comparison.tables.forEach((each, number) => {
      kinds[number].setAttribute("aria-pressed", each === state.table);
      kinds[number].lastChild.textContent = whole(state.filtered(state.found(each), each).length);
    });
    table.show(before);
    showNotice();
    return Promise.all([chart.show(), detail.show()]);
  }

  function change(edit) {
    const before = state.saved;
    edit();
    state.settle();
    show(before);
    hooks.onState?.(state.saved);
  }

  /** Chooses a term and, where its figures stand below the table, brings them into view. */
  function pick(term) {
    change(() => state.choose(term));
    if (isStacked()) detail.node.scrollIntoView();
  }

  /** Opens a term that may be in another group or table, or hidden. False if it is not held. */
  function reveal(named) {
    const comparison = content.comparisons.find((each) => each.group === named.group) ?? state.comparison;
    for (const each of comparison.tables.filter(({ kind }) => kind === (named.table ?? kind))) {
      const term = rowsAsTerms(content, each).find(({ term }) => term === named.term);
      if (!term) continue;
      change(() => {
        state.open({ group: comparison.group, table: each.kind });
        state.choose(term);
      });
      detail.node.focus({ preventScroll: true });
      (isStacked() ? detail.node : root).scrollIntoView();
      return true;
    }
    return false;
  }

  group.addEventListener("change", () => change(() => {
    state.open({ group: content.comparisons[group.selectedIndex].group });
    if (state.typed) state.find(state.search);
  }));
  search.addEventListener("input", () => change(() => state.find(search.value)));
  search.addEventListener("keydown", (event) => {
    if (event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    table.focus();
  });
  const closing = new AbortController();
  addEventListener("keydown", (event) => {
    const isTyping = event.target.matches?.("textarea, input:not([type=checkbox], [type=radio]), [contenteditable]");
    if (event.key !== "/" || event.ctrlKey || event.metaKey || !search.offsetParent) return;
    // In the box itself too, unless a term goes on with a slash there.
    if (isTyping && (event.target !== search || state.terms.some((term) => term.name.includes(`${search.value}/`)) && search.value)) return;
    event.preventDefault();
    search.focus();
    search.select();
  }, { signal: closing.signal });
  const resizing = new ResizeObserver(() => requestAnimationFrame(() => closing.signal.aborted || chart.show()));
  resizing.observe(chart.node);

  function close() {
    closing.abort();
    resizing.disconnect();
    chart.close();
    detail.close();
    root.replaceChildren();
  }
  return { ready: show(), reveal, close };
}
