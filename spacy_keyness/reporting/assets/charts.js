// The explorer's chart: a Vega-Lite specification filled from the state, its points linked to terms.

/** Groups share their specifications, which have blanks for the sides' names and colours. */
function withSides(value, content, { sides }) {
  const fill = (text) => {
    const colour = content.blanks.colours.indexOf(text);
    if (colour >= 0) return sides[colour].colour;
    const { names } = content.blanks;
    return text.replace(new RegExp(names.join("|"), "g"), (blank) => sides[names.indexOf(blank)].label);
  };
  return JSON.parse(JSON.stringify(value), (_, part) => (typeof part === "string" ? fill(part) : part));
}

function explorerChart(state, change, pick, hooks) {
  const REACH = 14; // How many pixels from a point a click still counts.
  const RADIUS = 2.5;
  const AROUND_PLANE = 71; // The height of the legend and an axis.
  const MOST_RINGS = 40;
  const BARS_EACH_WAY = 10;
  const { content } = state;

  const choices = ["Rates", "Funnel", "Bars"].map((title) => {
    const choice = button("", () => change(() => (state.chart = choice.dataset.chart)), title);
    choice.dataset.chart = title.toLowerCase();
    return choice;
  });
  const chooser = element("div", "switch charts", ...choices);
  chooser.setAttribute("role", "group");
  chooser.setAttribute("aria-label", "Chart");
  const saver = button("plain save-chart", save, "Download SVG");
  const controls = element("div", "controls minor", chooser, ...(hooks.downloads === false ? [] : [saver]));
  const [place, caption, tip] = [element("div", "chart plot"), element("figcaption", "faint"), element("div", "tip")];
  tip.hidden = true;
  let shown = [], keys;
  // Thousands of points take a while, so the first drawing waits until the table has been painted.
  if (!document.hidden) drawings.set(place, new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));

  const has = (name) => name === "bars" || name in state.table.charts;
  const chartName = () => (has(state.chart) ? state.chart : "bars");
  const shape = () => (place.clientWidth < 440 ? "narrow" : "wide");

  function pointAt(number) {
    const { x, y } = state.table.charts[chartName()];
    return { x: x[number], y: y[number], key: keys[state.table.pointSides[number]] };
  }

  /** Rings around the chosen term and around what a search has found. */
  function rings() {
    const ring = (size, weight) => (term) => ({ ...pointAt(term.number), size, weight });
    const found = state.typed ? state.listed.slice(0, MOST_RINGS) : [];
    return [...found.map(ring(50, 1)), ...(state.chosen ? [state.chosen] : []).map(ring(190, 2))];
  }

  /** The numbers of the points, the topmost last. A search rings its terms, and hides no others. */
  function plotted() {
    const terms = state.filtered(state.terms).sort((one, other) => (other.side === 2) - (one.side === 2));
    const unnamed = state.isFiltered ? [] : [...state.table.pointSides.keys()].slice(state.terms.length);
    return [...unnamed, ...terms.map((term) => term.number)];
  }

  /** Both ends of the ranking of what is listed. */
  function bars() {
    const end = (sign) => state.listed.filter((term) => sign * term.lean > 0)
      .sort((one, other) => sign * (other.lean - one.lean) || sign * (other.gap - one.gap)).slice(0, BARS_EACH_WAY);
    return [...end(1), ...end(-1).reverse()].map((term, row) => ({
      row, name: term.name, value: term.lean, key: keys[term.side], point: term.number,
      mark: Math.abs(term.score) === Infinity ? "∞" : "",
    }));
  }

  function redraw(name) {
    const { table, comparison } = state;
    const { [name]: spec, keys: named } = content.specs[table.kind];
    const [width, height] = content.sizes[shape()];
    const sided = withSides({ spec, named }, content, comparison);
    keys = sided.named;
    const explain = (text) => (caption.textContent = [text, ...table.caveats].join(" "));
    if (name === "bars") {
      const rows = bars();
      const ends = rows.some((row) => row.value < 0) ? "ends" : "top";
      const which = state.listed.length < state.terms.length ? " of the terms listed" : "";
      explain(rows.length ? `The ${ends} of the ranking${which}. Choose one to read on.` : "No term to draw.");
      return draw(place, rows.length ? { ...sided.spec, width, datasets: { bars: rows } } : null);
    }
    const [numbers, layout] = [plotted(), table.charts[name][shape()]];
    const isPlotted = new Set(numbers);
    explain(`${table.charts[name].note} Choose a point to read on.`);
    if (numbers[0] >= state.terms.length) caption.append(" Some points stand for terms that the page has no room for.");
    const names = layout.names.filter((row) => isPlotted.has(row.point));
    const datasets = { ...layout, names, points: numbers.map(pointAt), marked: rings() };
    if (!place.firstChild) place.style.minHeight = `${height + AROUND_PLANE}px`;
    return draw(place, { ...sided.spec, width, height, datasets });
  }

  async function show() {
    const name = chartName();
    for (const choice of choices) {
      choice.hidden = !has(choice.dataset.chart);
      choice.setAttribute("aria-pressed", choice.dataset.chart === name);
    }
    place.classList.toggle("searching", Boolean(state.typed));
    const now = [state.table, name, shape(), state.pattern, state.significant, name === "bars" && state.typed];
    const isSame = now.every((part, at) => part === shown[at]);
    shown = now;
    const view = await (isSame ? drawings.get(place) : redraw(name));
    if (!view || shown !== now) return;
    if (name !== "bars") return isSame && view.data("marked", rings()).runAsync();
    for (const text of place.querySelectorAll("text")) {
      text.classList.toggle("chosen", text.__data__?.datum?.point === state.chosen?.number);
    }
  }

  /** The term of the point, label or bar under the pointer, or else of the nearest point. */
  async function termAt(event) {
    const isNamed = event.target.closest(".mark-text, .mark-rect");
    const labelled = state.terms[isNamed && event.target.__data__?.datum?.point];
    const view = await drawings.get(place);
    const plane = place.querySelector(".role-mark");
    if (chartName() === "bars" || !plane) return labelled;
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(plane.getScreenCTM().inverse());
    const [across, up, { x, y }] = [view.scale("x"), view.scale("y"), state.table.charts[chartName()]];
    const distanceTo = (number) => Math.hypot(across(x[number]) - at.x, up(y[number]) - at.y);
    const numbers = plotted();
    let [nearest, least] = [null, REACH];
    // Of terms in one spot, a match is meant, or else the one on top.
    for (const number of [...numbers, ...(state.typed ? state.listed.map((term) => term.number) : [])]) {
      const distance = distanceTo(number);
      if (state.terms[number] && distance <= least) [nearest, least] = [state.terms[number], distance];
    }
    if (least <= RADIUS) return nearest;
    return labelled ?? (numbers.some((number) => distanceTo(number) <= RADIUS) ? null : nearest);
  }

  function showTip(event, term) {
    tip.hidden = !term;
    place.classList.toggle("pointing", Boolean(term));
    if (!term) return;
    tip.replaceChildren(isolated(term.name));
    tip.style.left = `${Math.max(Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 20), 0)}px`;
    tip.style.top = `${event.clientY - 30}px`;
  }

  async function save() {
    const view = await drawings.get(place);
    if (view) download(`${downloadName(state, chartName())}.svg`, "image/svg+xml", await view.toSVG());
  }

  place.addEventListener("click", async (event) => {
    const term = await termAt(event);
    if (term) pick(term);
  });
  place.addEventListener("pointermove", async (event) => event.pointerType === "mouse" && showTip(event, await termAt(event)));
  place.addEventListener("pointerleave", (event) => showTip(event, null));
  return { node: element("figure", "", controls, place, caption), tip, show, close: () => draw(place, null) };
}
