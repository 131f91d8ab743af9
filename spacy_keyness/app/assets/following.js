// A term's lines, counts, collocates, sketch and trend, and where their rows lead.

const narrowed = (o, ...conditions) => ({ ...o, where: [...(o.where ?? []), ...conditions] });

/** The corpus and the options of the side that a row of a comparison belongs to. */
function sideOfRow(here, { group }, { groups = [] }) {
  const { options: o, corpus: { id } } = here;
  const side = here.choices.sides?.list.find(({ name }) => name === group);
  if (group == null || o.other) return [id, o];
  if (o.by) return [id, narrowed(o, condition(o.by, "=", [group]))];
  if (side) return [side.corpus, { ...without(o, TEXT_CHOICES), ...picked(side.o, TEXT_CHOICES) }];
  if (o.along && group.startsWith(o.along)) return [id, narrowed(o, group)];
  const index = Number(group !== groups[0].group);
  const isPlain = o.reference || (!o.along && (index ? !o.where : o.where));
  if (isPlain) return index ? [o.reference ?? id, { ...o, where: o.against }] : [id, o];
  // No conditions describe what the other side leaves.
  return [id, { ...without(o, TEXT_CHOICES), side: { of: id, o: picked(o, SCOPE), group: null, index } }];
}

function linesAddress(here, [id, o], more) {
  return href(id, "kwic", { ...picked(o, [...TERM_CHOICES, ...TEXT_CHOICES]), ...more, sides: here.choices.sides });
}

function periodConditions({ start, period }, unit) {
  if (unit !== "week") return [`${unit === "day" ? "date" : unit}=${period}`];
  const end = new Date(Date.parse(start) + 6 * 24 * 3600 * 1000).toISOString().slice(0, 10);
  return [`date>=${start}`, `date<=${end}`];
}

const SORTS = [["position", "Order in the corpus"], ["left", "Words to the left"], ["match", "The match"], ["right", "Words to the right"]];
const byField = (corpus) => fieldItems(corpus).map(([name, label]) => [name, `Field: ${label}`]);

SCREENS.set("kwic", {
  title: "Lines", tab: "kwic", analysis: "kwic",
  async show(here) {
    const { options: o, corpus } = here;
    const form = termScreen(here, (form) => [
      nearField(form),
      form.field("sort", { items: [...SORTS, ...byField(corpus)], isQuick: true }),
      form.field("context", { nothing: "Lines", isQuick: true }),
      form.field("sample", { nothing: "all" }),
    ], { omit: ["count_by", "top"] });
    if (!searched(o)) return searchHelp(here);
    const field = SORTS.some(([name]) => name === o.sort) ? null : o.sort;
    await showResult(here, form, { chart: "folded", chartTitle: "Where the hits fall", noun: "line", body: ({ rows }) => lineList(corpus, o, rows, field) });
  },
});

/** A collocate's row stays exactly that row until the word is changed. */
function nearField(form) {
  if (!form.options.has("near")) return "";
  const { near } = form.values;
  const box = textBox(bareTerm(near), "any");
  return form.own("near", labelled(labelOf("near"), box.node), () => ({ near: box.read() === bareTerm(near) ? near : box.read() }));
}

SCREENS.set("counts", {
  title: "Counts", tab: "kwic", analysis: "kwic",
  async show(here) {
    // The field that was compared, unless the documents were chosen by it.
    const chosenBy = conditionRows(here.options.where ?? [], []).map(({ name }) => name);
    const likely = [...(here.choices.sides?.list ?? []).map((side) => lastCondition(here, side)), groupingField(here.corpus)];
    here.keep({ count_by: here.choices.count_by ?? likely.find((field) => field && !chosenBy.includes(field.name))?.name ?? "match" });
    const { options: o, corpus } = here;
    const form = termScreen(here, (form) => [
      form.field("count_by", { items: [["match", "The match"], ...byField(corpus)], isQuick: true, isNeeded: true }),
    ], { omit: ["top", "sort", "sample", "seed", "window", "context"] });
    if (!searched(o)) return searchHelp(here);
    const lead = ({ group, match, count }) => count && (match == null
      ? linesAddress(here, [corpus.id, narrowed(o, condition(o.count_by, "=", [String(group)]))], picked(o, [...NEARBY, "wording"]))
      : linesAddress(here, [corpus.id, o], { wording: match, ...picked(o, NEARBY) }));
    await showResult(here, form, { lead, names: (row) => [row.match ?? row.group?.toString()] });
  },
});

SCREENS.set("collocates", {
  title: "Collocates", tab: "kwic", analysis: "collocates",
  async show(here) {
    const o = here.options;
    const compares = o.by || o.against || o.along;
    const measures = declared.get("collocates").get("measure").choices.filter((name) =>
      compares ? declared.get("sketch").get("measure").choices.includes(name) : ASSOCIATIONS.includes(name));
    const form = termScreen(here, (form) => [
      form.field("left", { label: "Left", nothing: o.window ?? 5 }), form.field("right", { label: "Right", nothing: o.window ?? 5 }),
      form.field("pos"), form.field("measure", { items: measures.map((name) => [name, valueLabel("measure", name)]), isQuick: true }),
      form.field("by", { isQuick: true }),
    ], { omit: compares ? ["window"] : ["window", "top"] });
    if (!searched(o)) return searchHelp(here);
    const lead = (row, { meta }) => linesAddress(here, sideOfRow(here, row, meta), { near: EXACT + row.term, ...(meta.left === 5 && meta.right === 5 ? {} : picked(meta, NEARBY)) });
    await showResult(here, form, compares ? { lead, o: { top: 20, ...o }, size: ALL_ROWS } : { lead });
  },
});

/** Once `corpus` is parsed, the page comes back to this view. */
function parsingOffer(here, corpus, title, why, ...more) {
  const offer = element("div", "offer", element("h2", "", title), element("p", "", `${why} It takes a few times as long as tagging, and is done once.`));
  const parse = () => waiting(offer, "Starting…", async () => {
    await startTagging(corpus.id, { ...without(corpus.options, ["tags"]), parse: true });
    if (!here.signal.aborted) go(href(corpus.id, "texts", { then: location.hash }), { replace: true });
  });
  offer.append(corpus.canRetag ? button("primary", parse, "Parse the texts of ", isolated(corpus.name))
    : element("p", "", isolated(corpus.name), " came tagged, without trees. ", link("#/", "", "Bring its raw texts"), `, and tick “${labelOf("parse")}”.`), ...more);
  return offer;
}

SCREENS.set("sketch", {
  title: "Sketch", tab: "kwic", analysis: "sketch",
  async show(here) {
    const o = here.options;
    const form = termScreen(here, (form) => [form.field("other"), form.field("pos"), form.field("by", { isQuick: true })], { plainOnly: true });
    if (!here.corpus.hasTrees) {
      return here.place.append(parsingOffer(here, here.corpus, "A sketch needs parsed texts", "Parsing finds a word’s subjects, objects and modifiers."));
    }
    if (!o.term) return here.place.append(element("p", "lead", "A sketch is of one word. Type it above."));
    await showResult(here, form, {
      size: ALL_ROWS,
      chart: "folded",
      names: ({ partner, negated }) => [negated ? `(not) ${partner}` : partner],
      lead: (row, { meta }) => linesAddress(here, sideOfRow(here, row, meta), { term: row.term }),
    });
  },
});

SCREENS.set("trend", {
  title: "Trend", tab: "kwic", analysis: "trend",
  async show(here) {
    const { options: o, corpus } = here;
    const form = termScreen(here, (form) => [form.field("period", { isQuick: true }), form.field("by", { isQuick: true })]);
    if (!searched(o)) {
      here.place.append(element("p", "lead", "With nothing to search for, these are the terms that rise and fall."));
      const lead = (row) => here.to("trend", { ...rowSearch(row, o), ...picked(o, [...TEXT_CHOICES, "by", "period"]) });
      return showResult(here, form, { lead, size: ALL_ROWS, chart: "first" });
    }
    const lead = (row, { meta }) => {
      const [id, side] = sideOfRow(here, row, meta);
      const [name] = ["term", "cql"].filter((each) => o[each]);
      const one = name ? { [name]: [o[name]].flat()[meta.terms.indexOf(row.term)] } : {};
      return row.count && linesAddress(here, [id, narrowed(side, ...periodConditions(row, meta.period))], one);
    };
    await showResult(here, form, { lead, names: ({ period }) => [period], size: ALL_ROWS, chart: "first" });
  },
});
