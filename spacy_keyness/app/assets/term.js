// What all views of a term share: the search, the tabs, and the sides of the comparison that it came from.

const TERM_VIEWS = [["kwic", "Lines"], ["counts", "Counts"], ["collocates", "Collocates"], ["sketch", "Sketch"], ["trend", "Trend"]];
const TEXT_CHOICES = ["where", "containing", "unit", "dedupe", "side"];
const COMPARING = ["by", "against", "within", "along", "reference", "cluster_by"];
const WORD_CHOICES = ["attr", "hyphens", "mend", "conflate"];
const PHRASE_CHOICES = ["terms", "pattern", "skip_function_words"];
const TERM_CHOICES = ["term", "cql", "dictionary", ...WORD_CHOICES, ...PHRASE_CHOICES];
const NEARBY = ["near", "left", "right"];
const EXACT = "term=";
const NO_SIDE = "#33383E";

const isPair = (term) => term.includes("→");
const bareTerm = (term = "") => (term.startsWith(EXACT) ? term.slice(EXACT.length) : term);
const searched = ({ term, cql, pattern }) => [term ?? cql ?? pattern ?? []].flat().map(bareTerm).join(", ");

/** What finds just the hits that a row counts, of a table that was made with the options `o`. */
function rowSearch({ term }, o) {
  const words = picked(o, [...WORD_CHOICES, "dictionary"]);
  if (o.dictionary || isPair(term)) return { term, ...words };
  const isPhrase = term.includes(" ") || ["ngrams", "phrases"].includes(o.terms);
  return { term: EXACT + term, ...words, ...(isPhrase ? picked(o, PHRASE_CHOICES) : {}) };
}

/** The same term in the same texts, in another of its views. */
function termAddress(id, screen, choices) {
  const { analysis } = SCREENS.get(screen);
  const nearby = analysis === "kwic" ? ["wording", ...(choices.near ? NEARBY : [])] : [];
  const o = takenBy(analysis, picked(choices, [...TERM_CHOICES, ...TEXT_CHOICES, ...COMPARING, ...nearby]));
  const compares = choices.reference ? o.reference : o.by || o.against || o.along;
  const kept = without(o, compares ? [] : COMPARING);
  // A sketch takes a word as it is typed, so `exact` remembers that it was a row's.
  if (screen === "sketch") kept.term = choices.dictionary ? null : bareTerm([o.term].flat()[0]);
  else if (choices.exact === o.term && o.term) kept.term = EXACT + o.term;
  const exact = screen === "sketch" && String(o.term).startsWith(EXACT) ? kept.term : null;
  return href(id, screen, { ...kept, exact, sides: choices.sides });
}

function searchField(form, { plainOnly = false, label = "Search for" } = {}) {
  const { term, cql, dictionary } = form.values;
  const terms = [term ?? cql ?? []].flat();
  const kinds = menu([["", "Word or phrase"], ["cql", "CQL"], ...(dictionary ? [["theme", "Theme"]] : [])], cql ? "cql" : dictionary && "theme");
  const boxes = [];
  const make = (one) => boxes[boxes.push(textBox(bareTerm(one))) - 1];
  const control = form.options.get("term")?.repeatable || form.analysis === "trend" ? several(terms, make, label) : make(terms[0]);
  const hint = () => (boxes[0].node.placeholder = plainOnly ? "a word" : kinds.read() === "cql" ? '[pos="ADJ"] [lemma="tax"]' : "tax, health care or financ*");
  kinds.node.addEventListener("change", hint);
  hint();
  const field = form.own("term", labelled(label, control.node), () => {
    // A row's term stays exactly that row's until it is changed.
    const asGiven = (text) => terms.find((each) => bareTerm(each) === text) ?? text;
    const typed = Array.isArray(control.read()) ? control.read().map(asGiven) : control.read() && asGiven(control.read());
    return kinds.read() === "cql" ? { cql: [typed].flat().map(bareTerm) } : { term: typed, dictionary: kinds.read() && dictionary };
  });
  field.classList.add("query");
  form.parts.set("cql", { node: field, read: () => ({}) });
  return plainOnly ? [field] : [field, labelled("As", kinds.node)];
}

/** The options that set a comparison's sides against each other in this analysis, if it can. */
function sideBySide(analysis, { list: [first, second], of }) {
  const [field] = of.where?.length === 1 && !of.against ? (/^[^=!<>]+(?==)/.exec(of.where[0]) ?? []) : [];
  let o = of;
  if (!of.by && !of.along && !of.reference) {
    o = analysis === "trend" && field ? { ...of, where: null, by: field }
      : second?.o.where && first.o.where ? { ...of, against: of.against ?? second.o.where } : null;
  }
  if (!o || of.reference === "general") return null;
  const taken = takenBy(analysis, o);
  const needed = ["by", "against", "along", "reference"].filter((name) => isGiven(o[name]));
  return needed.every((name) => name in taken) ? taken : null;
}

const SCOPE = [...TEXT_CHOICES, ...COMPARING];
const scopeOf = (o) => JSON.stringify(SCOPE.map((name) => [o[name] ?? []].flat()));
const isShown = (here, side) => side.corpus === here.corpus.id && scopeOf(side.o) === scopeOf(here.options);
const lastCondition = (here, { o }) => conditionRows(o.where ?? [], here.corpus.fields).at(-1);

/** For a chart: each side's colour and the group that it is there, and the colour of what has no groups. */
function sideColours(here) {
  const { list } = here.choices.sides ?? {};
  if (!list) return null;
  const field = here.options.by ?? here.options.count_by;
  const groupsOf = (side) => {
    const { name, relation, values } = lastCondition(here, side) ?? {};
    if (!field) return [side.name];
    return name !== field ? [] : relation === "=" && values.length === 1 ? values : [side.name.replace(`${field}=`, "")];
  };
  const own = list.find((side) => isShown(here, side))?.colour ?? NO_SIDE;
  return [own, ...list.flatMap((side) => groupsOf(side).map((group) => side.colour + group))].join("\n");
}

/** The sides of the comparison that the term came from. */
function sideSwitch(here) {
  const { sides } = here.choices;
  if (!sides?.list) return "";
  const item = (label, corpus, o, className) => {
    const isPresent = isShown(here, { corpus, o });
    if (isPresent && className) here.place.classList.add(className);
    const others = without(here.choices, [...SCOPE, "page", "measure", "under", "significant", "chart"]);
    return [label, href(corpus, here.name, { ...others, ...picked(o, SCOPE) }), isPresent, className];
  };
  const [{ corpus }] = sides.list;
  const both = declared.get(here.analysis).has("by") && sideBySide(here.analysis, sides);
  paint(here.place, sides.list);
  const hasWhole = sides.list.some((side) => side.corpus === corpus && scopeOf(side.o) === scopeOf({}));
  const items = [
    ...sides.list.map((side, at) => item(side.name, side.corpus, side.o, `side-${at}`)),
    ...(both ? [item("Side by side", corpus, both)] : []),
    ...(hasWhole ? [] : [item("Whole corpus", corpus, {})]),
  ];
  return items.length > 1 ? linkRow("switch", "Side", items) : "";
}

/** The form and the tabs that all views of a term have. `own(form)` gives the view's own fields. */
function termScreen(here, own, { omit = [], kept = [], ...search } = {}) {
  const { choices, corpus, place } = here;
  const form = new Form(here, { kept: ["sides", "side", "reference", "exact", "chart", ...kept] });
  const text = searched(choices);
  const tabs = TERM_VIEWS.filter(([name]) => name !== "trend" || corpus.hasDates)
    .filter(([name]) => !isPair(text) || !["collocates", "sketch"].includes(name))
    .map(([name, label]) => [label, termAddress(corpus.id, name, choices), name === here.name]);
  const title = screenTitle(isolated(text || "Search"));
  place.append(element("div", "above term-bar", title, linkRow("tabs", "View", tabs), sideSwitch(here)), form.node);
  if (text) document.title = `${text} · ${document.title}`;
  form.row(...searchField(form, search), ...own(form), form.submit("Search"));
  form.row(form.field("where", { label: "In these documents", nothing: choices.side ? "Those of the chosen side" : "All" }));
  form.foldRest({ omit });
  const { onSubmit } = form;
  // A wording belongs to the search that had it.
  form.onSubmit = (next) => onSubmit(next.wording === choices.wording && searched(next) !== text ? without(next, ["wording"]) : next);
  const box = form.node.querySelector("input");
  if (!text && document.activeElement === document.body) box.focus();
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches?.("input:not([type=checkbox])")) return;
    event.preventDefault();
    box.focus();
    box.select();
  }, { signal: here.signal });
  return form;
}

function searchHelp(here) {
  const examples = [
    ["taxes", "a word, in all its forms"], ["health care", "a phrase"], ["financ*", "* stands for any letters, and ? for one"],
    ['[pos="ADJ"] [lemma="tax"]', "a query in CQL, as in Sketch Engine"],
  ];
  here.place.append(element("dl", "examples", ...examples.flatMap(([typed, finds]) => [element("dt", "", element("code", "", typed)), element("dd", "", finds)])));
}
