// What the report and the live page both build with. The scripts share one scope.
// Users' text only ever reaches the page as a text node.

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function button(className, onClick, ...children) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

const isolated = (text) => element("bdi", "", text);

/** Lower case and without accents, vowel points or hyphens, for searching. */
const folded = (text) =>
  text.normalize("NFKD").replace(/[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c2\u064b-\u0652]/g, "").toLowerCase()
    .replaceAll("’", "'").replace(/[-\s]+/g, " ").trim();

const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 }).format;

/** As `decimal` in phrasing.py. */
function decimal(value) {
  const size = Math.abs(value);
  if (size === Infinity) return value > 0 ? "∞" : "−∞";
  if (size < 1e-8) return "0";
  const places = size < 0.01 ? 1 - Math.floor(Math.log10(size)) : size < 10 ? 2 : 1;
  return (value < 0 ? "−" : "") + (size >= 1000 ? whole(size) : size.toFixed(places));
}

const probability = (value) => (value < 0.001 ? "<.001" : value.toFixed(3).replace(/^0/, ""));

function download(name, type, text) {
  const link = element("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function copyButton(label, getText) {
  const made = button("plain", async () => {
    const text = await getText();
    // A page that is sent on may be opened where it has no right to the clipboard.
    const isCopied = await navigator.clipboard?.writeText(text).then(() => true, () => false) || copiedByCommand(text);
    made.textContent = isCopied ? "Copied" : "The browser did not allow copying";
    setTimeout(() => (made.textContent = label), 2_000);
  }, label);
  made.setAttribute("aria-live", "polite");
  return made;
}

function copiedByCommand(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  removeEventListener("copy", fill);
  return isCopied;
}

/** Gives `.side-0` and `.side-1`, on the node and inside it, the colours of these sides. */
const paint = (node, sides) => sides.forEach((side, number) => node.style.setProperty(`--side-${number}`, side.colour));

/** Where a key moves to in a list; undefined if it is no such key. */
function stepFrom(event, at, length) {
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8, End: length, Home: -length }[event.key];
  if (step === undefined) return undefined;
  event.preventDefault();
  return Math.max(0, Math.min(at + step, length - 1));
}

/** Vega's script may come before this one, or later. */
const vegaReady = new Promise((resolve) => {
  const look = () => globalThis.vegaEmbed && resolve(globalThis.vegaEmbed);
  if (globalThis.vegaEmbed) look();
  else document.addEventListener("load", look, true);
});

/** For each place, the promise of its Vega view. */
const drawings = new WeakMap();

/** Draws one after another in each place, so that the last one asked for stays. Null clears it. */
function draw(place, spec) {
  const earlier = drawings.get(place)?.catch(() => null) ?? Promise.resolve();
  const drawing = earlier.then(async (old) => {
    const embed = spec && await vegaReady;
    if (drawings.get(place) !== drawing) return old;
    old?.finalize();
    if (!spec) return place.replaceChildren();
    place.style.minHeight = `${place.offsetHeight}px`; // The page must not jump meanwhile.
    // The page's policy forbids eval and added styles, so Vega interprets expressions (`ast`).
    const { view } = await embed(place, { ...spec, padding: 4 }, {
      mode: "vega-lite",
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
  drawings.set(place, drawing);
  return drawing;
}

/** One aligned line. Pressing it calls `onOpen`, or else shows the whole of it and its source. */
function concordanceLine({ left, match, right, source }, { onOpen, first = true, expanded = false } = {}) {
  const opensAWord = /(?:[\p{Ps}\p{Pi}\p{sc=Han}，。、；：]|\S[-'])$/u;
  const closesAWord = /^(?:[.,;:!?\p{Pe}\p{Pf}\p{sc=Han}，。、；：،؛؟]|[-']\p{L})/u;
  const line = button(
    "line",
    onOpen ?? (() => line.setAttribute("aria-expanded", line.classList.toggle("whole"))),
    element("span", "before", element("span", "", left + (opensAWord.test(left) ? "" : " "))),
    element("mark", "", match),
    element("span", "after", element("span", "", (closesAWord.test(right) ? "" : " ") + right)),
    element("cite", "", isolated(source)),
  );
  line.title = source;
  line.classList.toggle("whole", expanded);
  if (!onOpen) line.setAttribute("aria-expanded", expanded);
  line.tabIndex = first ? 0 : -1;
  return line;
}

/** Holds lines, and lets the arrow keys move among them. */
function concordance(lines, direction) {
  const list = element("div", "concordance", ...lines);
  list.dir = direction;
  list.addEventListener("keydown", (event) => {
    const all = [...list.querySelectorAll(".line")];
    all[stepFrom(event, all.indexOf(event.target), all.length)]?.focus();
  });
  return list;
}
