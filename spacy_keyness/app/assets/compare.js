// Comparing: the choice of sides, and the explorer of their keywords.

const SAMPLE_LINES = 5;
const EXPLORER_STATE = ["group", "table", "search", "pattern", "significant", "chart", "sort", "term"];
const ABOUT_TIME = ["date", "year", "month", "decade"];
const FEW_DOCUMENTS = 6;

/** The field that most plainly sorts the documents into a few kinds. */
function groupingField(corpus) {
  const suits = ({ name, distinct, values }) => distinct > 1 && distinct <= 20 && distinct < corpus.docs &&
    !ABOUT_TIME.includes(name) && values.length && Math.max(...values.map(([, docs]) => docs)) < 0.95 * corpus.docs;
  return corpus.fields.filter(suits).sort((one, other) => one.distinct - other.distinct)[0];
}

/** What a corpus opens on. */
function firstComparison(corpus) {
  const field = groupingField(corpus) ?? corpus.fields.find(({ name, distinct }) => name === "id" && distinct > 1 && distinct <= FEW_DOCUMENTS);
  if (!field) return { reference: "general" };
  if (field.distinct > 2) return field.kind === "text" ? { by: field.name } : { along: field.name };
  // In this order each side has the colour that charts give its group.
  const [first, second] = valuesInOrder(field).map(([value]) => [condition(field.name, "=", [value])]);
  return field.values[0][1] + field.values[1][1] === corpus.docs ? { where: first } : { where: first, against: second };
}

function comparisonKind(o) {
  if (o.reference) return o.reference === "general" ? "general" : "corpus";
  return o.by ? "groups" : o.along ? "along" : o.where || o.against ? "parts" : o.containing ? "containing" : null;
}

/** Its conditions are on its own fields, so they wait for those. */
function otherCorpusFields(form, others) {
  const field = form.field("reference", { items: others.map(({ id, name }) => [id, name]), isNeeded: true });
  const [choice, place] = [field.querySelector("select"), element("div", "sides")];
  const show = () => waiting(place, "", async () => {
    const corpus = await api(corpusPath(choice.value), { signal: form.here.signal });
    if (corpus.id === choice.value && place.isConnected) place.replaceChildren(form.field("against", { corpus, label: "Its documents", nothing: "All" }));
  });
  choice.addEventListener("change", () => {
    form.values = without(form.values, ["against"]);
    place.replaceChildren();
    show();
  });
  show();
  return [field, place];
}

/** Each kind of comparison: its label, whether the corpus allows it, and its fields. */
function comparisonKinds(form, corpus, others) {
  const among = () => form.field("where", { label: "Among these documents" });
  const target = (how) => form.field("where", { label: "Target", ...how });
  const control = () => form.field("within", { label: "Like with like in" });
  const preferring = (name, field) => ((form.values = { [name]: field?.name, ...form.values }), name);
  const fields = usefulFields(corpus);
  return [
    ["parts", "One part with another", fields.length, () => [
      target({ nothing: "All the rest", startsOpen: !form.values.against }), form.field("against", { nothing: "All the rest" }), control(), ...form.containing()]],
    ["groups", "Each group with the others", fields.length, () => [
      form.field(preferring("by", groupingField(corpus)), { label: "Groups of", isNeeded: true }), among(), control(), ...form.containing()]],
    ["along", "High or late with low or early", fields.some(isOrdered), () => [
      form.field("along", { isNeeded: true }), among(), control(), ...form.containing()]],
    ["containing", "Texts on a word with the rest", true, () => [...form.containing("Texts that contain"), control()]],
    ["corpus", "With another corpus", true, () => (others.length ? [
      target(), ...otherCorpusFields(form, others), ...form.containing()]
      : [element("p", "faint", "There is no other corpus yet. ", link("#/", "", "Bring more texts"), " first.")])],
    ["general", "With general language", !form.here.choices.dictionary, () => [
      form.own("reference", element("span", "unseen"), () => ({ reference: "general" })), target(), ...form.containing()]],
  ].filter(([, , isPossible]) => isPossible);
}

const NOT_IN_THE_EXPLORER = ["top", "significant", "under", "exclusive", "lockwords"];
const NOT_WITH_THEMES = ["terms", "n", "pattern", "skip_function_words", "min_count", "min_docs", "stopwords", "pos", "exclude_pos", "fold_nested", "denominator", "background"];

function comparisonForm(here, others) {
  const form = new Form(here);
  const kinds = comparisonKinds(form, here.corpus, others);
  const kind = menu(kinds.map(([name, label]) => [name, label]), comparisonKind(here.options));
  const sides = element("div", "sides");
  const first = form.row(form.own("kind", labelled("Compare", kind.node), () => ({})), sides);
  let shown = kind.read();
  const showKind = () => sides.replaceChildren(...kinds.find(([name]) => name === kind.read())?.[3]() ?? []);
  form.row(form.submit("Compare"));
  kind.node.addEventListener("change", () => {
    // A target is not what the groups are to be among.
    form.values = without(form.read(), ["reference", "against", ...([shown, kind.read()].includes("parts") ? ["where"] : [])]);
    shown = kind.read();
    form.calm();
    showKind();
  });
  showKind();
  const { onSubmit } = form;
  form.onSubmit = (choices) => {
    form.calm();
    if (comparisonKind(choices) === kind.read()) return onSubmit(choices);
    const lacking = { parts: "Choose the target’s documents first.", containing: "Type what the texts should contain.", corpus: "Bring another corpus first." };
    first.after(problem(new Refusal({ error: lacking[kind.read()] })));
  };
  form.foldRest({ omit: [...TEXT_CHOICES.filter((name) => name !== "dedupe"), "by", "against", "within", "along", ...NOT_IN_THE_EXPLORER, ...(here.choices.dictionary ? NOT_WITH_THEMES : [])] });
  return form;
}

/** Under a keyword's figures: a few lines of each side, and the ways on. */
function termDetail(here, o, answer) {
  return async (place, term, comparison, table) => {
    const pair = answer.sides[answer.content.comparisons.findIndex(({ group }) => group === comparison.group)];
    const list = pair.flatMap((side, at) => (side ? [{ ...picked(comparison.sides[at], ["name", "colour"]), ...side }] : []));
    const sides = { list: list.map((side) => ({ ...side, o: picked(side.o, TEXT_CHOICES) })), of: picked(o, [...TEXT_CHOICES, ...COMPARING]) };
    await Promise.all(list.map(async (side, at) => {
      const own = { ...rowSearch(term, { ...o, ...side.o }), ...picked(side.o, TEXT_CHOICES) };
      const views = TERM_VIEWS.filter(([name]) => ["collocates", "sketch", "trend"].includes(name))
        .filter(([name]) => (name === "trend" ? here.corpus.hasDates : !isPair(own.term)))
        .filter(([name]) => name !== "sketch" || !(o.dictionary || own.term.includes(" ")));
      const to = (name, label) => link(termAddress(side.corpus, name, { ...own, sides }), "", label);
      const heading = element("div", "follow", element("h4", "", isolated(side.name)));
      const part = element("div", `side-lines side-${at}`, heading);
      place.append(part);
      await waiting(part, "Finding lines…", async () => {
        const ask = (analysis, query) => api(corpusPath(side.corpus, analysis), { query, signal: here.signal });
        const [{ rows, meta }, themes] = await Promise.all([
          ask("kwic", { o: { ...own, sample: SAMPLE_LINES }, size: SAMPLE_LINES }),
          o.dictionary && ask("freq", { o: takenBy("freq", own), size: ALL_ROWS }),
        ]);
        if (!meta.hits) return heading.append(element("span", "faint", "No lines"));
        heading.append(to("kwic", meta.hits === 1 ? "Its line" : `All ${whole(meta.hits)} lines`), ...views.map((view) => to(...view)));
        const entries = themes?.rows.find((row) => row.term === term.term)?.entries;
        if (entries) part.append(element("p", "faint makeup", "Made up of ", isolated(entries)));
        if (table.kind === "terms" && meta.hits !== term.target) part.append(element("p", "faint makeup", "The count above is of its uses in noun phrases alone."));
        part.append(lineList({ ...here.corpus, id: side.corpus }, own, rows));
      });
    }));
  };
}

/** Parsing changes some tags, so a parsed corpus is not compared with an unparsed one. These are the ways on. */
async function offerToMatch(here, place, o) {
  const other = await api(corpusPath(o.reference), { signal: here.signal });
  const unparsed = other.hasTrees ? here.corpus : other;
  const forms = link(here.changed({ attr: "lower", terms: o.dictionary ? null : "words" }), "", "Compare word forms instead");
  place.append(parsingOffer(here, unparsed, "Only one of the two is parsed",
    "Parsing changes the tags of some common words, which would then look like keywords.", element("p", "", forms)));
}

/** The explorer of the comparison in the address. Its search, chart and term are kept there too. */
async function showComparison(here, form, place, hooks = {}) {
  const o = here.options;
  here.usable();
  let offering;
  const answer = await waiting(place, "Comparing…", () => here.ask("explorer", o), (error) =>
    (comparisonKind(o) === "corpus" && error.message.includes("only one was parsed") ? (offering = offerToMatch(here, place, o)) : form.complain(error)));
  await offering;
  if (!answer) return;
  const stateIn = () => Object.fromEntries(EXPLORER_STATE.map((name) => [name, here.choices[`x.${name}`]]).filter(([, value]) => value));
  const path = (...rest) => corpusPath(here.corpus.id, ...rest);
  const root = element("div", "explored");
  const hasOneChart = o.by || answer.content.comparisons[0].tables[0].kind === "terms";
  const chartName = () => ({ o, chart: hasOneChart ? null : (here.choices["x.chart"] ?? (o.dictionary ? "bars" : "rates")) });
  const saves = element("div", "actions", saveTable(here, "keywords", o), saveChart(here, "keywords", chartName),
    saveButtons("Save to send on", [["Report", path("report"), () => ({ o })]]));
  const heading = element("div", "heading");
  function showSides({ group }) {
    const { comparisons } = answer.content;
    const { sides } = comparisons.find((each) => each.group === group) ?? comparisons[0];
    const [one, other] = sides.map((side, at) => [element("strong", `side-${at}`, isolated(side.name)), side.docs ? ` (${sizeOf(side)})` : ""]);
    paint(heading, sides);
    heading.replaceChildren(...one, " against ", ...other);
  }
  showSides(stateIn());
  place.append(element("div", "above", heading, saves), noteList(answer.notes), root, sources(answer));
  const searchOffer = (query, at) => at.append(" ", link(here.to("kwic", { term: query, ...picked(o, WORD_CHOICES) }), "", `Search the texts for “${query}”`));
  const made = explorer(root, answer.content, {
    tableFirst: true, // Below the form, a laptop has room for only one of them.
    state: { ...(o.dictionary ? { chart: "bars" } : {}), ...stateIn() },
    onState(state) {
      here.keep(Object.fromEntries(EXPLORER_STATE.map((name) => [`x.${name}`, state[name]])));
      showSides(state);
    },
    detail: termDetail(here, o, answer),
    ...(o.dictionary ? {} : { missing: searchOffer, inexact: searchOffer }),
    ...hooks,
  });
  here.signal.addEventListener("abort", () => made.close());
}

async function otherCorpora(here) {
  const { corpora } = await api("state", { signal: here.signal });
  return corpora.filter(({ id, docs }) => docs && id !== here.corpus.id);
}

SCREENS.set("keywords", {
  title: "Keywords", tab: "keywords", analysis: "keywords",
  async show(here) {
    if (!comparisonKind(here.options)) here.keep(firstComparison(here.corpus));
    here.place.append(screenTitle("Keywords"));
    const [others, themes] = await Promise.all([otherCorpora(here), Themes.of(here)]);
    const [form, place] = [comparisonForm(here, others), element("div", "result")];
    here.place.append(form.node, place);
    await showComparison(here, form, place, { rowAction: (term) => themeButton(themes, term) });
  },
});
