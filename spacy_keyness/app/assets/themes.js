// Themes: gathering keywords into them, editing them, and testing them.

class Themes {
  static async of(here) {
    const made = Object.assign(new Themes(), { path: corpusPath(here.corpus.id, "themes"), turn: Promise.resolve() });
    made.list = (await api(made.path, { signal: here.signal })).themes;
    return made;
  }

  /** Changes are saved in turn, each to what is stored then, so none is lost to another window. */
  change(edit) {
    const saved = this.turn.then(async () => {
      const { themes } = await api(this.path);
      edit(themes);
      await request(this.path, { method: "PUT", body: { themes } });
      this.list = themes;
    });
    this.turn = saved.catch(() => {});
    return saved;
  }

  holding(entry) {
    return this.list.filter(({ entries }) => entries.includes(entry)).map(({ name }) => name);
  }
}

/** The theme of that name, which is made if there is none. */
const themeIn = (list, name) =>
  list.find((theme) => theme.name.toLowerCase() === name.toLowerCase()) ?? list[list.push({ name, entries: [] }) - 1];

const addEntries = (theme, entries) => (theme.entries = [...new Set([...theme.entries, ...entries])]);
const dropEntry = (theme, entry) => (theme.entries = theme.entries.filter((each) => each !== entry));

function themeButton(themes, term) {
  const entry = bareTerm(term.term);
  if (isPair(entry)) return "";
  const made = button("to-theme", (event) => (event.stopPropagation(), choose()));
  function update() {
    const names = themes.holding(entry).join(", ");
    made.textContent = names ? "✓" : "+";
    made.classList.toggle("held", Boolean(names));
    named(made, (made.title = names ? `${entry} is in ${names}` : `Add ${entry} to a theme`));
  }
  async function choose(error = "") {
    const boxes = themes.list.map(({ name, entries }) => [name, tickBox(entries.includes(entry))]);
    const fresh = textBox("", "such as economy");
    const ticks = element("div", "ticks", ...boxes.map(([name, { node }]) => element("label", "", node, isolated(name))));
    if (!(await dialog(`Themes of “${entry}”`, [ticks, labelled("A new theme", fresh.node), error], "Save"))) return;
    await themes.change((list) => {
      for (const [name, box] of boxes) box.read() ? addEntries(themeIn(list, name), [entry]) : dropEntry(themeIn(list, name), entry);
      if (fresh.read()) addEntries(themeIn(list, fresh.read()), [entry]);
    }).then(update, (failure) => choose(problem(failure)));
  }
  update();
  return made;
}

/** A box whose text is acted on by Enter or by its button. */
function entryForm(label, placeholder, action, key, onEnter) {
  const box = textBox("", placeholder);
  box.node.dataset.key = key;
  const made = element("form", "entry", named(box.node, label), element("button", "secondary", action));
  made.addEventListener("submit", (event) => (event.preventDefault(), box.read() && onEnter(box.read(), made)));
  return made;
}

function themeCard({ name, entries }, change) {
  const title = named(textBox(name).node, `Name of the theme ${name}`);
  title.className = "theme-name";
  title.dataset.key = `name-${name}`;
  title.addEventListener("change", () => {
    const renamed = title.value.trim();
    if (!renamed) return (title.value = name);
    change(made, (list) => {
      const own = themeIn(list, name);
      if (list.some((other) => other !== own && other.name.toLowerCase() === renamed.toLowerCase())) {
        throw new Refusal({ error: `There is a theme called ${renamed} already. Choose another name.` });
      }
      own.name = renamed;
    }, { focus: `add-${renamed}` });
  });
  const chips = entries.slice(0, MOST_ENTRIES_SHOWN).map((entry) => element("li", "", isolated(entry), named(button("", () =>
    change(made, (list) => dropEntry(themeIn(list, name), entry), { focus: `add-${name}`, said: `Removed ${entry} from ${name}.`, undo: (list) => addEntries(themeIn(list, name), [entry]) }),
  "×"), `Remove ${entry} from ${name}`)));
  if (entries.length > chips.length) chips.push(element("li", "rest", `and ${whole(entries.length - chips.length)} more`));
  const remove = named(button("plain", () => change(made, (list) => list.splice(list.indexOf(themeIn(list, name)), 1),
    { focus: "undo", said: `Removed the theme ${name}.`, undo: (list) => addEntries(themeIn(list, name), entries) }), "Remove"), `Remove the theme ${name}`);
  const add = entryForm(`Add to ${name}`, "a word, a phrase or medic*", "Add", `add-${name}`, (text) =>
    change(made, (list) => addEntries(themeIn(list, name), listedIn(text)), { focus: `add-${name}` }));
  const made = element("article", "theme", element("div", "above", title, remove), element("ul", "entries", ...chips), add);
  return made;
}

const MOST_ENTRIES_SHOWN = 200;

/** Set while the themes are shown, for a file that is chosen or dropped. */
let loadDictionary = null;

/** Each change is saved through `around(save)`, so that the test of the themes can start afresh. */
function themeEditor(themes, around) {
  const [cards, status, files] = [element("div", "themes"), element("div", "status"), element("span")];
  status.setAttribute("role", "status");
  const show = () => {
    cards.replaceChildren(...themes.list.map((theme) => themeCard(theme, change)));
    files.replaceChildren(themes.list.length ? saveButtons("Save as", [["Dictionary file", `${themes.path}/download`]]) : "");
  };
  async function change(cause, edit, { focus, said = "", undo } = {}) {
    for (const old of made.querySelectorAll(".problem")) old.remove();
    try {
      await around(() => themes.change(edit));
    } catch (error) {
      return cause.append(problem(error));
    }
    const back = undo ? button("plain", () => change(status, undo, { focus: "new-theme" }), "Undo") : "";
    if (back) back.dataset.key = "undo";
    status.replaceChildren(said, " ", back);
    show();
    made.querySelector(`[data-key="${CSS.escape(focus)}"]`)?.focus();
  }
  const fresh = entryForm("Name of a new theme", "name of a new theme", "Add a theme", "new-theme", (name, form) => {
    form.reset();
    change(status, (list) => themeIn(list, name), { focus: `add-${name}` });
  });
  loadDictionary = (given) => waiting(status, "Loading…", async () => {
    status.querySelector(".problem")?.remove();
    if (given.length !== 1) throw new Refusal({ error: "Drop one dictionary file here. Texts are brought under Corpora." });
    const [{ file }] = given;
    const before = (await api(themes.path)).themes;
    const { notes } = await api(`${themes.path}/upload`, { method: "POST", query: { name: file.name }, body: file });
    await change(status, () => {}, { said: [`Loaded ${file.name}.`, ...notes].join(" "), undo: (list) => list.splice(0, Infinity, ...before) });
  });
  const load = filePicker("Load a dictionary file", "plain", loadDictionary);
  const made = element("div", "", element("div", "above", fresh, element("div", "actions", load, files)), status, cards);
  show();
  return made;
}

/** The comparison that was last made, if themes can be tested on it. */
function lastComparison(corpus) {
  const last = choicesIn(new URLSearchParams(lastVisits.get(corpus.id, "keywords")?.split("?")[1]), "keywords");
  const tried = [picked(last, [...TEXT_CHOICES, ...COMPARING, ...WORD_CHOICES]), firstComparison(corpus)];
  return tried.find((o) => comparisonKind(o) && o.reference !== "general");
}

SCREENS.set("themes", {
  title: "Themes", tab: "themes", analysis: "keywords",
  async show(here) {
    here.keep({ ...(comparisonKind(here.options) ? {} : lastComparison(here.corpus)), dictionary: true });
    here.place.append(screenTitle("Themes"), element("p", "lead", "A theme is a set of words and phrases that is counted and tested as one. Type them here, or gather them with the + beside any ",
      link(lastVisits.get(here.corpus.id, "keywords") ?? here.to("keywords"), "", "keyword"), ". They are saved as you go."));
    const [others, themes] = await Promise.all([otherCorpora(here), Themes.of(here)]);
    const form = comparisonForm(here, others);
    const tested = element("section", "", element("h2", "", "The themes, tested"), form.node, element("div"));
    let testing;
    async function test() {
      testing?.abort();
      const [place, run] = [element("div", "result"), here.until((testing = new AbortController()).signal)];
      tested.lastChild.replaceWith(place);
      tested.hidden = !themes.list.some(({ entries }) => entries.length);
      form.calm();
      if (tested.hidden) return;
      if (comparisonKind(here.options)) return showComparison(run, form, place);
      const o = { dictionary: true };
      place.append(element("p", "lead", "Choose two sides to test them. Until then, here are their counts."));
      await showResult(run, form, { analysis: "freq", o, place, size: ALL_ROWS, lead: (row) => here.to("kwic", { term: row.term, ...o }) });
    }
    here.place.append(themeEditor(themes, (save) => (testing.abort(), save().finally(() => void test()))), tested);
    await test();
  },
});
