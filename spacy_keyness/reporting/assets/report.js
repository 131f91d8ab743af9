// The report: the explorer, with the lines, collocates, sketches and trends that the file holds.

const byId = (id) => document.getElementById(id);
const content = JSON.parse(byId("content").textContent);
const ROLES = ["target", "reference"];
const times = (count) => (count === 1 ? "once" : `${whole(count)} times`);

/** A part under the term's figures, if it has anything to show. */
const part = (name, title, note, nodes) =>
  (nodes.length ? [element("div", name, element("h4", "", title, element("span", "faint", note)), ...nodes)] : []);

/** For each side that has any, its name and its items. */
const bySide = ({ sides }, itemsOf) => sides.flatMap((side, number) => {
  const items = itemsOf(number);
  return items.length ? element("div", `neighbours side-${number}`, isolated(side.name), ...items) : [];
});

function entriesOf(term, comparison, uses) {
  return part("entries", "What makes it up", "", bySide(comparison, (number) => {
    const { entries = [], moreEntries } = uses[number];
    const shown = entries.map(([name, count, form]) => {
      const share = Math.round((100 * count) / term[ROLES[number]]) || "<1";
      const about = [`${whole(count)} · ${share}%`, ...(form ? [" · mostly ", isolated(form)] : [])];
      return element("span", "neighbour", isolated(name), element("small", "", ...about));
    });
    return moreEntries ? [...shown, element("span", "faint", `and ${whole(moreEntries)} more`)] : shown;
  }));
}

function linesOf(term, { sides }, uses, isNarrow) {
  return sides.flatMap((side, number) => {
    if (!content.hasExcerpts || side.docs === null || term[`${ROLES[number]}_pm`] === null) return [];
    const [held, count] = [uses[number].lines ?? [], term[ROLES[number]]];
    const which = !count ? "no occurrence"
      : held.length < count ? `a random ${whole(held.length)} of ${whole(count)}`
      : count === 1 ? "the one occurrence" : count === 2 ? "both occurrences" : `all ${whole(count)} occurrences`;
    const lines = held.map(([source, left, match, right], at) =>
      concordanceLine({ left, match, right, source: content.sources[source] }, { first: !at, expanded: isNarrow }));
    const title = element("span", "", "In ", isolated(side.name));
    return part(`lines side-${number}`, title, which, [concordance(lines, content.direction)]);
  });
}

/** A link only if it leads to another term of the page. */
function neighbour([name, count], chosen, { tables }) {
  const parts = [isolated(name), element("small", "", whole(count))];
  const words = tables.find((table) => ["words", "terms"].includes(table.kind));
  const term = words && spelledAs(rowsAsTerms(content, words), folded(name));
  if (!term || term === chosen) return element("span", "neighbour", ...parts);
  return button("neighbour", () => exploring.reveal({ table: words.kind, term: term.term }), ...parts);
}

function collocatesOf(term, comparison, uses) {
  return part("collocates", "Collocates", content.collocatesNote, bySide(comparison, (number) => (uses[number].tooCommon
    ? [element("span", "faint", "Left out, as the term is so common.")]
    : (uses[number].collocates ?? []).map((each) => neighbour(each, term, comparison)))));
}

/** A row for each relation, and a column for each side. */
function sketchOf(term, comparison, uses) {
  const sides = comparison.sides
    .map(({ name }, number) => ({ name, number, partners: new Map(uses[number].sketch) }))
    .filter((side) => side.partners.size);
  const rows = [...new Set(sides.flatMap((side) => [...side.partners.keys()]))].map((relation) => {
    const cells = sides.map(({ number, partners }) =>
      element("td", `side-${number}`, ...(partners.get(relation) ?? []).map((each) => neighbour(each, term, comparison))));
    return element("tr", "", element("th", "", isolated(relation)), ...cells);
  });
  const names = sides.map(({ name, number }) => element("th", `side-${number}`, isolated(name)));
  const table = element("table", "", element("thead", "", element("tr", "", element("td", ""), ...names)), element("tbody", "", ...rows));
  return part("sketch", "Sketch", content.sketchNote, rows.length ? [table] : []);
}

/** Each side's rate in each period. A period with no text has no rate, and so is a gap. */
function trendRows({ sides }, uses) {
  return sides.flatMap((side, number) => {
    const { trend } = uses[number];
    if (!trend) return [];
    return content.periods.map((period, at) => {
      const words = side.wordsByPeriod[at];
      const rates = words
        ? { pm: (trend.counts[at] / words) * 1e6, low: trend.low?.[at] ?? null, high: trend.high?.[at] ?? null }
        : { pm: null, low: null, high: null };
      return { period, key: side.label, ...rates };
    });
  });
}

function showUses(place, term, comparison, table) {
  const [uses, width] = [table.uses[term.number], place.clientWidth];
  const [rows, trend] = [trendRows(comparison, uses), element("div", "chart")];
  place.append(
    ...entriesOf(term, comparison, uses),
    ...linesOf(term, comparison, uses, width < 370),
    ...collocatesOf(term, comparison, uses),
    ...sketchOf(term, comparison, uses),
    ...part("trend", "Over time", "", rows.length ? [trend, element("p", "faint", content.trendNote)] : []),
  );
  if (!rows.length) return null;
  return draw(trend, { ...withSides(content.trend, content, comparison), width: Math.max(width - 70, 200), datasets: { rows } });
}

let otherWords;

/** Of a term that is not in the open tables: how often it is used, and which groups have it. */
function showUnheld(query, place, comparison) {
  const [typed, { spellings, counts }] = [folded(query), content.otherWords];
  otherWords ??= spellings.map((own, number) => ({ number, spellings: [folded(own[0])], inflected: own.slice(1).map(folded) }));
  const word = spelledAs(otherWords, typed);
  const uses = (word ? counts[content.comparisons.indexOf(comparison)] : []).flatMap((ofSide, number) => {
    const count = ofSide[word.number];
    return count === null ? [] : [", and ", element("strong", "", count ? times(count) : "nowhere"), " in ", isolated(comparison.sides[number].name)];
  }).slice(1);
  if (uses.length) {
    const rest = ". This page has no room for its figures and lines, which “keyness keywords” and “keyness kwic” give.";
    place.replaceChildren(element("p", "", "“", isolated(spellings[word.number][0]), "” occurs ", ...uses, rest));
  }
  const links = content.comparisons.flatMap(({ group, tables }) => tables.flatMap((table) => {
    const term = spelledAs(rowsAsTerms(content, table), typed);
    return term ? button("neighbour", () => exploring.reveal({ group, table: table.kind, term: term.term }), isolated(group)) : [];
  }));
  if (links.length) place.append(element("p", "neighbours", element("span", "", "It is listed under"), ...links));
}

for (const card of document.querySelectorAll(".card")) {
  const { group, sides } = content.comparisons[card.dataset.comparison];
  paint(card, sides);
  card.addEventListener("click", ({ target }) => {
    const at = target.closest(".term")?.dataset;
    const table = at && content.comparisons[card.dataset.comparison].tables[at.table];
    if (table) exploring.reveal({ group, table: table.kind, term: rowsAsTerms(content, table)[at.term].term });
  });
}
byId("paragraph").after(copyButton("Copy the methods", () => byId("paragraph").textContent));

const exploring = explorer(byId("explorer"), content, { detail: showUses, missing: showUnheld, inexact: showUnheld });
await exploring.ready;
document.body.dataset.state = "usable";
for (const [number, place] of document.querySelectorAll(".curve").entries()) {
  await draw(place, content.curves[number]);
  await new Promise((resume) => setTimeout(resume));
}
document.body.dataset.state = "complete";
