// A corpus's texts: how they are read, their tagging, and what they hold.

const POLL_MS = 300;
const LONGEST_EXAMPLES = 90;
const LANGUAGE_NAMES = new Intl.DisplayNames("en", { type: "language" });

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const startTagging = (id, options) => api(corpusPath(id, "tag"), { method: "POST", body: { options } });

/** Those with a tagger come first. */
const languageItems = (languages) =>
  languages.map((it) => ({ ...it, name: it.name === it.code ? LANGUAGE_NAMES.of(it.code) : it.name })).sort((one, other) => other.tagged - one.tagged || one.name.localeCompare(other.name))
    .map(({ code, name, tagged }) => [code, tagged ? name : `${name} (words only)`]);

/** What the reading chose, where no note says so already, and the notes. */
const readingNotes = ({ reading = [], notes = [] }) =>
  noteList([...notes, ...reading.filter((line) => !notes.some((note) => note.includes(line))).map((line) => `${line[0].toUpperCase()}${line.slice(1)}.`)]);

function previewOf(preview) {
  const { docs, isPartial, sample } = preview;
  const fields = preview.fields.filter(({ name }) => name !== "id");
  const empty = "None. Subfolders, a table’s columns and dates in files’ names become fields. Without any, the texts are compared with general language or another corpus.";
  const column = (header, cells, strong) => ({ header, cells, align: "left", strong });
  const columns = [
    column("field", fields.map(({ name }) => name), true),
    column("kind", fields.map(({ kind }) => kind)),
    column("such as", fields.map(({ examples }) => [...examples.join(" · ")]).map((text) => text.slice(0, LONGEST_EXAMPLES).join("") + (text.length > LONGEST_EXAMPLES ? "…" : ""))),
  ];
  const openings = sample.map(({ id, text }) => {
    const opening = element("p", "", text);
    opening.dir = "auto";
    return element("li", "", element("bdi", "faint", id), opening);
  });
  return element("div", "preview",
    element("h2", "", `${isPartial ? "The first " : ""}${howMany(docs, "document")}`),
    readingNotes(preview),
    element("div", "tables", sectionTable({ title: "Fields to compare by", columns, empty }),
      element("section", "table", element("h2", "", "How the texts start"), element("ul", "openings", ...openings))));
}

/** The choices of reading, with a preview that follows them, and the button that tags. */
async function readingPart(here, place, label) {
  const { corpus } = here;
  const values = { ...corpus.options, ...takenBy("reading", here.choices) };
  let asking;
  function ask(o) {
    asking?.abort();
    asking = new AbortController();
    return here.until(asking.signal).ask("preview", o).catch((error) => (error instanceof Refusal ? error : Promise.reject(error)));
  }
  const both = await waiting(place, "Reading the texts…", () => Promise.all([ask(values), api("state", { signal: here.signal })]));
  if (!both) return;
  const [first, { languages }] = both;
  const found = first.answer ?? first;
  if (!corpus.docs && !values.model && found.language !== "en") values.lang ??= found.language;
  const form = new Form(here, { analysis: "reading", values });
  const [columns, files] = [found.columns, found.files].map((names = []) => names.map((name) => [name, name]));
  form.row(
    columns.length ? form.field("text_column", { items: columns }) : "",
    form.field("lang", { items: languageItems(languages), nothing: "English, or as tagged" }),
    form.field("parse"),
    form.submit(label));
  form.foldRest({ submit: "", settings: { date_column: { items: columns }, metadata: { items: files } } });
  const preview = element("div");
  place.append(form.node, preview);

  function show(answer) {
    form.calm();
    preview.replaceChildren(answer instanceof Refusal ? "" : previewOf(answer));
    if (answer instanceof Refusal) form.complain(answer);
  }
  form.node.addEventListener("change", async () => {
    const options = form.read();
    here.choices = {};
    here.keep(options);
    preview.classList.add("stale");
    const answer = await ask(options).catch(() => null);
    if (!answer) return;
    preview.classList.remove("stale");
    show(answer);
  });
  form.onSubmit = (options) => startTagging(corpus.id, options).then(
    () => here.signal.aborted || go(here.to("texts", options), { replace: true }),
    (error) => (form.calm(), form.complain(error)));
  show(first);
  if (corpus.error && !corpus.docs && !(first instanceof Refusal)) form.complain(new Refusal(corpus));
}

/** Follows tagging to its end, and then goes on to the address `then`, if there is one. */
async function followTagging(here) {
  const path = corpusPath(here.corpus.id);
  let isCancelled = false;
  const bar = progressBar(() => {
    isCancelled = true;
    waiting(here.place, "Stopping…", () => request(`${path}/tag`, { method: "DELETE" }));
  });
  here.place.append(element("p", "lead", "Each word is getting its lemma and its part of speech. This is done once, and goes on if you leave this page."), bar.node);
  here.usable();
  let { corpus } = here;
  while (corpus.status === "tagging") {
    const { message, done, total } = corpus.progress ?? {};
    bar.set(`${message || "Starting"}${done && total ? `: ${Math.floor((100 * done) / total)}%` : "…"}`, done, done && total);
    await pause(POLL_MS);
    corpus = await api(path, { signal: here.signal });
  }
  const isDone = corpus.status === "ready" && !corpus.error && !isCancelled;
  if (!isDone) here.keep({ then: null });
  await go(location.hash, { replace: true });
}

function documentList(here) {
  const { values, distinct } = here.corpus.fields.find(({ name }) => name === "id") ?? { values: [] };
  const items = values.map(([doc]) => element("li", "", link(here.to("show", { doc }), "", isolated(doc))));
  const rest = distinct > values.length ? element("p", "faint", `And ${whole(distinct - values.length)} more. A search leads to any of them.`) : "";
  return items.length ? fold("documents", "Read a document", element("ul", "documents", ...items), rest) : "";
}

SCREENS.set("texts", {
  title: "Texts", tab: "texts", analysis: "reading",
  async show(here) {
    const { corpus, place, choices } = here;
    if (corpus.status === "tagging") return place.append(screenTitle("Tagging the texts")), followTagging(here);
    if (corpus.docs && !corpus.error && String(choices.then).startsWith("#/")) return go(choices.then, { replace: true });
    if (!corpus.docs) {
      place.append(screenTitle("Check how the texts were read"),
        element("p", "lead", "Look over the documents and their fields below, change what is amiss, and then tag them."));
      return readingPart(here, place, "Tag the texts");
    }
    place.append(element("div", "above", screenTitle("The texts"), link(here.to("keywords"), "primary", "Find keywords")), corpus.error ? problem(new Refusal(corpus)) : "");
    const body = ({ view: { sections: [fields, ...copies] } }) =>
      element("div", "tables", ...[{ ...fields, title: "Fields to compare by" }, ...copies].map((section) => sectionTable(section)));
    const answer = await showResult(here, null, { analysis: "info", o: {}, size: ALL_ROWS, chart: "none", body });
    const notes = (corpus.notes ?? []).filter((line) => !answer?.notes.includes(line));
    place.querySelector(".result .above")?.after(readingNotes({ ...corpus, notes }));
    const parts = place.querySelector(".sources") ?? place.appendChild(element("div", "sources"));
    parts.prepend(documentList(here));
    if (!corpus.canRetag) return;
    const again = fold("reading", "Change how the texts are read");
    again.addEventListener("toggle", () => again.open && again.children.length === 1 && readingPart(here, again, "Tag them again"));
    parts.prepend(again);
  },
});
