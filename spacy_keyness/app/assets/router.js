// Addresses and screens. A view is `#/CORPUS/SCREEN?choices`, and is drawn from that alone.

/** By name: `{ title, tab, analysis, show(here) }`. */
const SCREENS = new Map();
const TABS = [
  ["keywords", "Keywords"], ["kwic", "Search"], ["freq", "Word list"], ["collocations", "Collocations"],
  ["themes", "Themes"], ["profile", "Vocabulary"], ["texts", "Texts"],
];
const AS_JSON = ["side", "sides", "stopwords", "dictionary", "conflate"];

function href(id, screen, choices = {}) {
  const search = new URLSearchParams();
  for (const [name, given] of Object.entries(choices)) {
    for (const value of AS_JSON.includes(name) ? [given && JSON.stringify(given)] : [given].flat()) {
      if (isGiven(value)) search.append(name, value === true ? "yes" : value === false ? "no" : value);
    }
  }
  return `#/${encodeURIComponent(id)}/${screen}${String(search) && "?"}${search}`;
}

function link(address, className, ...children) {
  const made = element("a", className, ...children);
  made.href = address;
  return made;
}

function choicesIn(search, analysis) {
  const valueOf = (name) => {
    const [option, texts] = [declared.get(analysis)?.get(name), search.getAll(name)];
    if (AS_JSON.includes(name)) return JSON.parse(texts[0]);
    if (option?.kind === "bool") return texts[0] === "yes";
    if (["int", "float"].includes(option?.kind) && !isNaN(texts[0])) return Number(texts[0]);
    return option?.repeatable || texts.length > 1 ? texts : texts[0];
  };
  return Object.fromEntries([...search.keys()].map((name) => [name, valueOf(name)]));
}

/** Each tab leads back to where it was left. */
const lastVisits = {
  get: (id, tab) => sessionStorage.getItem(`${id}/${tab}`),
  set: (id, tab, address) => sessionStorage.setItem(`${id}/${tab}`, address),
};

/** Back returns to where the page stood, and to what had the focus. */
const markPlace = () => history.replaceState({ scrolled: scrollY, focused: document.activeElement?.dataset.key }, "");

function go(address, { replace = false } = {}) {
  markPlace();
  history[replace || address === location.hash ? "replaceState" : "pushState"](null, "", address);
  return render();
}

/** What a screen is given: its corpus, its choices, and ways to ask and to move on. */
class Here {
  constructor(name, corpus, search, signal) {
    const screen = SCREENS.get(name);
    Object.assign(this, { name, corpus, signal, screen, analysis: screen.analysis, address: location.hash });
    this.choices = choicesIn(search, this.analysis);
    this.place = element("div", `screen-${name}`);
  }

  get options() {
    return takenBy(this.analysis, this.choices);
  }

  ask(what, o, more = {}) {
    return api(corpusPath(this.corpus.id, what), { query: { o, ...more }, signal: this.signal });
  }

  to(screen, choices) {
    return href(this.corpus.id, screen, choices);
  }

  changed(changes) {
    return this.to(this.name, { ...this.choices, page: null, ...changes });
  }

  /** The same view, for a part of it that `signal` may end sooner. */
  until(signal) {
    return Object.assign(Object.create(this), { signal: AbortSignal.any([this.signal, signal]), keep: (changes) => this.keep(changes) });
  }

  /** The controls work from now on, though the results may be still to come. */
  usable() {
    if (!this.signal.aborted) document.body.dataset.state = "usable";
  }

  /** Puts choices in the address, without a new step for Back and without drawing again. */
  keep(changes = {}) {
    // Back changes the address a moment before this view hears of it.
    if (this.signal.aborted || location.hash !== this.address) return;
    this.choices = without({ ...this.choices, ...changes }, []);
    const address = this.to(this.name, this.choices);
    if (address !== location.hash) history.replaceState(history.state, "", address);
    this.address = location.hash;
    if (this.name !== "show" && this.name !== "texts") lastVisits.set(this.corpus.id, this.screen.tab, address);
  }
}

function problem(error) {
  if (!(error instanceof Refusal || error instanceof Stopped)) console.error(error);
  const made = element("p", "problem", plainly(error.message));
  made.setAttribute("role", "alert");
  made.hidden = error instanceof Stopped;
  return made;
}

function drawTop(corpus, tab) {
  const tabs = (corpus?.docs ? TABS : []).map(([name, label]) => {
    const made = link(href(corpus.id, name), "", label);
    const recall = () => (made.href = lastVisits.get(corpus.id, name) ?? made.href);
    for (const event of ["pointerdown", "click"]) made.addEventListener(event, recall);
    if (name === tab) made.setAttribute("aria-current", "page");
    return made;
  });
  document.getElementById("screens").replaceChildren(...tabs);
  document.getElementById("corpus-name").replaceChildren(corpus ? isolated(corpus.name) : "");
}

let leaving = new AbortController();
let lastShown = null;

/** Leaving a view aborts its requests, and what it still writes goes to a place that is gone. */
async function render() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const main = document.getElementById("screen");
  Object.assign(document.body.dataset, { state: "loading", busy: "" });
  const [path, query] = location.hash.slice(1).split(/\?(.*)/s);
  const isSameScreen = path === lastShown;
  const { scrolled, focused = isSameScreen ? document.activeElement?.dataset.key : null } = history.state ?? {};
  const refocus = () => focused && document.activeElement.matches("body, h1") &&
    main.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  let here;
  try {
    if (!declared.size) await loadDeclarations();
    const [, id, name] = path.split("/").map(decodeURIComponent);
    const corpus = id ? await api(corpusPath(id), { signal }) : null;
    signal.throwIfAborted();
    if (corpus && name !== "texts" && !(corpus.docs && SCREENS.get(name)?.tab)) {
      return go(href(id, corpus.docs ? "keywords" : "texts"), { replace: true });
    }
    here = new Here(corpus ? name : "home", corpus, new URLSearchParams(query), signal);
    drawTop(corpus, here.screen.tab);
    document.title = [here.screen.title, corpus?.name, "Keyness"].filter(Boolean).join(" · ");
    // The page keeps its height while it waits, so that it does not jump.
    main.style.minHeight = isSameScreen ? `${main.offsetHeight}px` : "";
    main.replaceChildren(here.place);
    if (!isSameScreen) scrollTo(0, 0);
    const isFirst = lastShown === null;
    lastShown = path;
    if (corpus) here.keep();
    const shown = here.screen.show(here);
    refocus();
    if (!isSameScreen && !isFirst && document.activeElement === document.body) {
      main.querySelector("h1")?.focus({ preventScroll: true });
    }
    await shown;
  } catch (error) {
    if (signal.aborted) return;
    if (here) here.place.append(problem(error));
    else if (!(error instanceof Stopped)) {
      drawTop(null);
      const unread = new Refusal({ error: "This address cannot be read. It may have been cut short." });
      main.replaceChildren(problem(error instanceof Refusal ? error : unread), link("#/", "", "Your corpora"));
    }
  }
  if (signal.aborted) return;
  main.style.minHeight = "";
  refocus();
  // At either end, the link that led there is gone.
  if (focused?.startsWith("page-") && document.activeElement === document.body) main.querySelector(".pager a")?.focus({ preventScroll: true });
  if (scrolled != null) scrollTo(0, scrolled);
  else if (isSameScreen && focused?.startsWith("page-")) main.querySelector(".result")?.scrollIntoView();
  document.body.dataset.state = "usable";
  delete document.body.dataset.busy;
}

function screenTitle(...children) {
  const made = element("h1", "", ...children);
  made.tabIndex = -1;
  return made;
}

/** Runs `work`, with a sign of waiting in `place` until it ends, and its error there if it fails. */
async function waiting(place, text, work, onError = (error) => place.append(problem(error))) {
  const sign = element("p", "waiting", text);
  sign.setAttribute("role", "status");
  place.append(sign);
  try {
    return await work();
  } catch (error) {
    if (error.name !== "AbortError") onError(error);
  } finally {
    sign.remove();
  }
}
