// A view's choices as a form: the everyday ones as its screen lays them out, and the rest folded
// away, straight from the library's declarations.

const FIELD_MENUS = new Map(Object.entries({
  by: { nothing: "None", suits: (field) => field.distinct <= 1000 },
  within: { nothing: "No control" },
  along: { nothing: "None", suits: isOrdered },
  cluster_by: { nothing: "None" },
}));
const NEVER_FOLDED = ["corpus", "target", "reference", "term", "cql", "doc", "dictionary", "output"];
const ASSOCIATIONS = ["g2", "t", "z", "chi2", "mi", "mi3", "npmi", "log_dice", "delta_p", "delta_p_reverse"];

const listedIn = (text = "") => text.split(/[,;，、]/).map((each) => each.trim()).filter(Boolean);

function pairsControl(pairs = {}, label) {
  const texts = several(Object.entries(pairs).map((pair) => pair.join(" = ")), (text) => textBox(text, "colour = color"), label);
  const pair = (text) => /^(.*?)\s*(?:=\s*(.*))?$/.exec(text).slice(1).map((part) => part ?? "");
  return { node: texts.node, read: () => (texts.read().length ? Object.fromEntries(texts.read().map(pair)) : undefined) };
}

function controlFor(option, value, corpus, { items, nothing, ...more }) {
  const { name, kind, repeatable } = option;
  const label = more.label ?? labelOf(name);
  if (name === "where" || name === "against") {
    return conditionsControl(corpus, value, { nothing: nothing ?? (name === "where" ? "All" : "None"), ...more, label });
  }
  if (name === "pos" || name === "exclude_pos") {
    return tickMenu(PARTS_OF_SPEECH, value, { label, nothing: name === "pos" ? "Any" : "None" });
  }
  if (name === "stopwords") return tickBox([value].flat().includes(true));
  if (name === "conflate") return pairsControl(value, label);
  if (kind === "bool") return tickBox(value ?? option.default);
  if (kind === "int" || kind === "float") return numberBox(value, nothing ?? option.default ?? "", kind === "int");
  if (name === "background") [items, nothing] = [[["general", "General language"]], "Both sides"];
  if (name === "model") items = option.choices.map((choice) => [choice, choice]);
  const fields = FIELD_MENUS.get(name);
  items ??= fields ? fieldItems(corpus, fields.suits) : option.choices?.map((choice) => [choice, valueLabel(name, choice)]);
  const first = option.default != null || more.isNeeded ? [] : [["", nothing ?? fields?.nothing ?? "Automatic"]];
  const make = (one) => (items?.length || fields ? menu([...first, ...items], one ?? option.default) : textBox(one, nothing));
  return repeatable ? several(value, make, label) : make(value);
}

class Form {
  /** `kept` are choices with no control, which go along unchanged. */
  constructor(here, { analysis = here.analysis, values = here.choices, kept = [] } = {}) {
    Object.assign(this, { here, analysis, values, kept: picked(values, kept), options: declared.get(analysis) });
    this.parts = new Map();
    this.node = element("form", "choices");
    this.onSubmit = (choices) => go(here.to(here.name, choices));
    this.node.addEventListener("submit", (event) => (event.preventDefault(), this.onSubmit(this.read())));
  }

  /** A control of the screen's own making. `read` gives any number of choices. */
  own(name, node, read) {
    this.parts.set(name, { node, read });
    (node.querySelector("input:not(.popup *), select, summary") ?? node).dataset.key = name;
    return node;
  }

  /** The control of an option. One that `isQuick` takes effect as soon as it is changed. */
  field(name, { hint = "", isQuick = false, ...how } = {}) {
    const option = this.options.get(name);
    if (!option) return "";
    const control = controlFor(option, this.values[name], how.corpus ?? this.here.corpus, how);
    if (isQuick) control.node.addEventListener("change", () => this.node.requestSubmit());
    const usual = option.default ?? (control.node.type === "checkbox" ? false : undefined);
    const read = () => (control.read() === usual ? {} : { [name]: control.read() });
    const node = labelled(how.label ?? labelOf(name), control.node, hint);
    node.classList.toggle("broad", control.node.matches(".conditions"));
    return this.own(name, node, read);
  }

  /** What the texts contain, and how much around it counts. */
  containing(label = "Only texts that contain") {
    const [terms, unit] = [this.field("containing", { label, nothing: "a word or phrase" }), this.field("unit")];
    const [hasTerms, { read }] = [() => isGiven(this.parts.get("containing").read().containing), this.parts.get("unit")];
    this.parts.get("unit").read = () => (hasTerms() ? read() : {});
    terms.addEventListener("input", () => (unit.hidden = !hasTerms()));
    unit.hidden = !hasTerms();
    return [terms, unit];
  }

  submit(label) {
    const made = element("button", "primary", label);
    made.dataset.key = "submit";
    return made;
  }

  row(...children) {
    const made = element("div", "fields", ...children);
    this.node.append(made);
    return made;
  }

  /** The reader's own stop words, which join the language's in one option. */
  ownStopWords() {
    const box = textBox([this.values.stopwords ?? []].flat().filter((word) => word !== true).join(", "), "applause, laughter");
    return this.own("own_stops", labelled(labelOf("own_stops"), box.node), () => {
      const usual = this.parts.get("stopwords").read().stopwords ? [true] : [];
      return box.read() ? { stopwords: [...usual, ...listedIn(box.read())] } : {};
    });
  }

  /** Every option that has no control yet, by the panel that the library gives it. */
  foldRest({ omit = [], submit = "Apply", settings = {} } = {}) {
    const skipped = [...NEVER_FOLDED, ...omit, ...this.parts.keys()];
    const rest = [...this.options.values()].filter(({ name }) => !skipped.includes(name));
    const panels = [...new Set(rest.map(({ panel }) => panel))].map((panel) => {
      const fields = rest.filter((option) => option.panel === panel).map(({ name, help }) =>
        this.field(name, { hint: HINTS.get(name) ?? plainly(help.replace(/ Repeatable.*/, "")), ...settings[name] }));
      if (this.options.get("stopwords")?.panel === panel && !omit.includes("stopwords")) fields.push(this.ownStopWords());
      return element("fieldset", "", element("legend", "", panel), ...fields);
    });
    const changed = [...this.parts].filter(([, { node, read }]) => panels.some((panel) => panel.contains(node)) && Object.values(read()).some(isGiven));
    const told = (name, value = this.values[name]) =>
      value === false ? ": no" : ["string", "number"].includes(typeof value) ? `: ${VALUE_LABELS.get(name)?.[value] ?? value}` : "";
    const title = element("span", "", "More choices");
    if (changed.length) title.append(element("span", "changed", changed.map(([name]) => labelOf(name) + told(name)).join(" · ")));
    const apply = submit && element("button", "secondary", submit);
    if (apply) apply.dataset.key = "apply";
    this.node.append(fold(`more-${this.analysis}`, title, element("div", "panels", ...panels), apply));
  }

  read() {
    const shown = [...this.parts.values()].filter(({ node }) => this.node.contains(node));
    return without(Object.assign({}, this.kept, ...shown.map(({ read }) => read())), []);
  }

  /** Puts an error by the choice that it names, or else under the form. */
  complain(error) {
    const message = problem(error);
    const given = this.read();
    const names = optionsNamedIn(error.message).filter((name) => this.node.contains(this.parts.get(name)?.node ?? null));
    const cause = this.parts.get(names.find((name) => name in given) ?? names[0])?.node;
    cause?.classList.add("faulty");
    cause?.closest(".fold")?.setAttribute("open", "");
    if (cause?.closest(".fold")) cause.after(message);
    else if (cause) cause.closest(".fields").after(message);
    else this.node.append(message);
  }

  calm() {
    for (const message of this.node.querySelectorAll(".problem")) message.remove();
    for (const cause of this.node.querySelectorAll(".faulty")) cause.classList.remove("faulty");
  }
}
