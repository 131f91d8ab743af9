// Draws the Vega-Lite specifications that the page holds, and links their points to the terms.

const REACH = 14; // How many pixels from a point a click still counts.
const MOST_RINGS = 40;
const drawn = new Map();

/** Draws one after another in each place, so that the last one asked for stays. */
function draw(place, spec) {
  const earlier = drawn.get(place) ?? Promise.resolve();
  const drawing = earlier.then(async (old) => {
    if (drawn.get(place) !== drawing) return old;
    old?.finalize();
    const height = place.offsetHeight;
    place.style.minHeight = `${height}px`; // The page must not jump meanwhile.
    // The page's policy forbids eval and added styles, so Vega interprets expressions (`ast`).
    const { view } = await vegaEmbed(place, { ...spec, padding: 4 }, {
      ast: true,
      renderer: "svg",
      actions: false,
      defaultStyle: false,
      hover: false,
      tooltip: () => {},
      logLevel: 1, // Errors alone: a layer with no data is worth no warning.
    });
    place.style.minHeight = "";
    return view;
  });
  drawn.set(place, drawing);
  return drawing;
}

const shape = () => (byId("chart").clientWidth < 440 ? "narrow" : "wide");
const chartName = () => (state.chart in state.table.charts ? state.chart : "bars");

function pointOf(term) {
  const { x, y } = state.table.charts[chartName()];
  return { x: x[term.number], y: y[term.number], key: content.keys[term.side], name: term.name };
}

/** Rings around the chosen term and around what a search has found. */
function rings() {
  const found = byId("search").value.trim() ? state.listed.slice(0, MOST_RINGS) : [];
  const chosen = state.table.terms.includes(state.chosen) ? [state.chosen] : [];
  return [
    ...found.map((term) => ({ ...pointOf(term), size: 50, weight: 1 })),
    ...chosen.map((term) => ({ ...pointOf(term), size: 190, weight: 2 })),
  ];
}

/** The terms that pass the filters. A search rings its terms, and hides no others. */
const plotted = () => state.table.terms.filter(passesFilters);

/** The points of terms that the page has no room for. A filter hides them. */
function backdrop() {
  const { charts, pointSides, terms } = state.table;
  if (byId("pattern").value || byId("significant").checked) return [];
  const { x, y } = charts[chartName()];
  return pointSides.map((side, at) => ({ x: x[at], y: y[at], key: content.keys[side] })).slice(terms.length);
}

const dimForSearch = () => byId("chart").classList.toggle("searching", Boolean(byId("search").value.trim()));

async function showChart() {
  const { table } = state;
  const name = chartName();
  const spec = content.specs[table.kind][name];
  const [width, height] = content.sizes[shape()];
  for (const choice of byId("charts").children) {
    choice.hidden = !(choice.dataset.chart in table.charts);
    choice.setAttribute("aria-pressed", choice.dataset.chart === name);
  }
  byId("caption").textContent = content.captions[name];
  dimForSearch();
  const terms = plotted();
  const numbers = new Set(terms.map((term) => term.number));
  const isPlotted = (row) => numbers.has(row.point);
  if (name === "bars") {
    const datasets = { bars: table.charts.bars.filter(isPlotted) };
    await draw(byId("chart"), { ...spec, width, datasets });
    return;
  }
  const layout = table.charts[name][shape()];
  const points = terms.sort((one, other) => (other.side === 2) - (one.side === 2)).map(pointOf);
  const others = backdrop();
  if (others.length) byId("caption").append(" Some points stand for terms that the page has no room for.");
  const names = layout.names.filter(isPlotted);
  const datasets = { ...layout, names, points: [...others, ...points], marked: rings() };
  await draw(byId("chart"), { ...spec, width, height, datasets });
}

async function markChart() {
  const drawing = drawn.get(byId("chart"));
  const view = await drawing;
  if (!view || drawn.get(byId("chart")) !== drawing || chartName() === "bars") return;
  dimForSearch();
  await view.data("marked", rings()).runAsync();
}

/** The term of the label or bar under the pointer, or else of the nearest point. */
async function termAt(event) {
  const number = event.target.__data__?.datum?.point;
  if (number !== undefined) return state.table.terms[number];
  const view = await drawn.get(byId("chart"));
  const plane = byId("chart").querySelector(".role-mark");
  if (chartName() === "bars" || !plane) return null;
  const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(plane.getScreenCTM().inverse());
  const [across, up] = [view.scale("x"), view.scale("y")];
  const nearestOf = (terms) => {
    let [nearest, least] = [null, REACH];
    for (const term of terms) {
      const { x, y } = pointOf(term);
      const distance = Math.hypot(across(x) - at.x, up(y) - at.y);
      if (distance < least) [nearest, least] = [term, distance];
    }
    return nearest;
  };
  return nearestOf(state.listed) ?? nearestOf(plotted());
}

function showTip(event, term) {
  const tip = byId("tip");
  tip.hidden = !term;
  byId("chart").classList.toggle("pointing", Boolean(term));
  if (!term) return;
  tip.textContent = term.name;
  tip.style.left = `${Math.max(Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 20), 0)}px`;
  tip.style.top = `${event.clientY - 30}px`;
}

async function saveChart() {
  const view = await drawn.get(byId("chart"));
  download(`keyness-${chartName()}.svg`, "image/svg+xml", await view.toSVG());
}

/** Each side's rate in each period. A period with no text has no rate, and so is a gap. */
function showTrend(uses) {
  const rows = state.comparison.sides.flatMap((side, number) => {
    const trend = uses[number]?.trend;
    if (!trend) return [];
    return content.periods.map((period, at) => {
      const words = side.wordsByPeriod[at];
      const rates = words
        ? { pm: (trend.counts[at] / words) * 1e6, low: trend.low?.[at] ?? null, high: trend.high?.[at] ?? null }
        : { pm: null, low: null, high: null };
      return { period, key: content.sideKeys[number], ...rates };
    });
  });
  byId("over-time").hidden = !rows.length;
  if (!rows.length) return null;
  const width = Math.max(byId("trend").clientWidth - 70, 200);
  return draw(byId("trend"), { ...content.specs.trend, width, datasets: { rows } });
}

async function showCurves() {
  for (const [number, place] of document.querySelectorAll(".curve").entries()) {
    await draw(place, content.specs.curves[number]);
    await new Promise((resume) => setTimeout(resume));
  }
}
