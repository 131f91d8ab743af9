// Controls. Each is `{ node, read() }`, and `read` gives nothing where nothing was chosen.

let controlCount = 0;

function named(node, label) {
  node.setAttribute("aria-label", label);
  return node;
}

/** `items` are pairs of a value and its label. A value that they lack is kept all the same. */
function menu(items, value) {
  const node = element("select");
  const isListed = !isGiven(value) || items.some(([known]) => known === String(value));
  for (const [known, label] of isListed ? items : [...items, [value, value]]) node.append(new Option(label, known));
  if (isGiven(value)) node.value = value;
  return { node, read: () => node.value || undefined };
}

function textBox(value, placeholder = "") {
  const node = element("input");
  Object.assign(node, { type: "text", value: value ?? "", placeholder, autocomplete: "off", spellcheck: false, dir: "auto" });
  node.setAttribute("autocapitalize", "off");
  return { node, read: () => node.value.trim() || undefined };
}

function numberBox(value, placeholder, isWhole) {
  const { node } = textBox(value, placeholder);
  Object.assign(node, { type: "number", step: isWhole ? "1" : "any", min: "0" });
  return { node, read: () => (node.value === "" ? undefined : Number(node.value)) };
}

function tickBox(checked) {
  const node = element("input");
  Object.assign(node, { type: "checkbox", checked: Boolean(checked) });
  return { node, read: () => node.checked };
}

/** One control for each value, and a button for one more. */
function several(values, make, label) {
  const controls = [];
  const more = named(button("sign", () => add().focus(), "+"), `${label}: add another`);
  more.title = "Add another";
  const node = element("div", "several", more);
  function add(value) {
    controls.push(make(value));
    more.before(named(controls.at(-1).node, label));
    return controls.at(-1).node;
  }
  for (const value of isGiven(values) ? [values].flat() : [undefined]) add(value);
  return { node, read: () => controls.map((control) => control.read()).filter(isGiven) };
}

const LONG_LIST = 10;

/** A menu in which several values can be ticked. `items` are `[value, label, count]`. */
function tickMenu(items, values, { label, nothing, takesTyped = false }) {
  const chosen = new Set(values);
  const labels = new Map(items.map(([value, text]) => [value, text]));
  const [summary, list] = [element("summary"), element("div", "ticks")];
  const filter = named(textBox("", takesTyped ? "Find or type a value" : "Find").node, `${label}: find`);
  const node = element("details", "tick-menu", summary, element("div", "popup", items.length > LONG_LIST ? filter : "", list));

  function summarise() {
    const text = [...chosen].map((value) => labels.get(value) ?? value).join(", ") || nothing;
    named(summary, `${label}: ${text}`).replaceChildren(isolated(text));
  }
  function fill() {
    const typed = filter.value.trim();
    const others = new Set([...chosen, ...(takesTyped && typed ? [typed] : [])]);
    const all = [...items, ...[...others].filter((value) => !labels.has(value)).map((value) => [value, value])];
    const fitting = all.filter(([, text]) => text.toLowerCase().includes(typed.toLowerCase()));
    list.replaceChildren(...fitting.map(([value, text, count]) => {
      const box = tickBox(chosen.has(value)).node;
      box.addEventListener("change", () => (chosen[box.checked ? "add" : "delete"](value), summarise()));
      return element("label", "", box, isolated(text), count ? element("small", "", whole(count)) : "");
    }));
  }
  filter.addEventListener("input", fill);
  summary.addEventListener("click", fill);
  node.addEventListener("toggle", () => {
    const popup = node.lastChild;
    popup.style.translate = "";
    const beyond = popup.getBoundingClientRect().right + 8 - document.documentElement.clientWidth;
    if (beyond > 0) popup.style.translate = `${-beyond}px`;
  });
  node.addEventListener("keydown", ({ key }) => key === "Escape" && ((node.open = false), summary.focus()));
  summarise();
  return { node, read: () => [...chosen] };
}

for (const event of ["pointerdown", "focusin"]) {
  document.addEventListener(event, ({ target }) => {
    for (const open of document.querySelectorAll(".tick-menu[open]")) open.open = open.contains(target);
  });
}

/** A control under its label, or a tick box beside it. */
function labelled(label, node, hint = "") {
  const isTick = node.type === "checkbox";
  const caption = element(node.labels ? "label" : "span", "label", label);
  if (node.labels) caption.htmlFor = node.id = `control-${++controlCount}`;
  const made = element("div", isTick ? "field tick" : "field", ...(isTick ? [node, caption] : [caption, node]));
  if (hint) {
    const note = element("small", "hint", hint);
    node.setAttribute("aria-describedby", (note.id = `hint-${++controlCount}`));
    made.append(note);
  }
  return made;
}

const openFolds = new Set();

/** A part that is folded away. It stays as the reader left it, from one view to the next. */
function fold(key, title, ...children) {
  const made = element("details", "fold", element("summary", "", title), ...children);
  made.open = openFolds.has(key);
  made.addEventListener("toggle", () => openFolds[made.open ? "add" : "delete"](key));
  return made;
}

/** Links of which one may be the present view. `items` are `[label, address, isPresent, class]`. */
function linkRow(className, label, items) {
  return named(element("nav", className, ...items.map(([text, address, isPresent, own], at) => {
    const made = link(address, own, isolated(text));
    made.dataset.key = `${label}-${at}`;
    if (isPresent) made.setAttribute("aria-current", "true");
    return made;
  })), label);
}

/** Shows a dialog until it is closed or its view is left. Gives whether it was closed by `yes`. */
function dialog(title, children, yes, no = "Cancel") {
  const [agree, cancel] = [element("button", "primary", yes), button("secondary", () => made.close(), no)];
  agree.value = "yes";
  const form = element("form", "", element("h2", "", title), ...children, element("div", "actions", no && cancel, agree));
  form.method = "dialog";
  const made = named(element("dialog", "", form), title);
  document.body.append(made);
  made.showModal();
  leaving.signal.addEventListener("abort", () => made.close());
  return new Promise((resolve) => made.addEventListener("close", () => (made.remove(), resolve(made.returnValue === "yes"))));
}
