// The page's content, what the reader has chosen, and small helpers. The scripts share one scope.
// Users' text only ever reaches the page as a text node.

const content = JSON.parse(document.getElementById("content").textContent);
const byId = (id) => document.getElementById(id);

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

/** Lower case and without accents or hyphens, for searching. */
const folded = (text) =>
  text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase()
    .replaceAll("’", "'").replace(/[-\s]+/g, " ").trim();

/** What each inflected spelling is counted as. */
const baseForms = new Map();

for (const comparison of content.comparisons) {
  for (const table of comparison.tables) {
    table.terms = table.rows.map((row, number) => {
      const term = Object.fromEntries(content.columns.map((name, at) => [name, row[at]]));
      // JSON has no infinity.
      if (typeof term.score === "string") term.score = Number(term.score);
      const name = term.name ?? term.form;
      const inflected = (term.inflected ?? []).map(folded);
      return { ...term, number, name, inflected, spellings: [folded(name), folded(term.term)] };
    });
    for (const { term, inflected } of table.terms) {
      for (const form of inflected) if (!baseForms.has(form)) baseForms.set(form, folded(term));
    }
  }
}

const state = {
  comparison: content.comparisons[0],
  table: content.comparisons[0].tables[0],
  chart: "rates",
  sort: { column: "score", descending: true },
  listed: [],
  chosen: null,
};

const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 }).format;

function decimal(value) {
  const size = Math.abs(value);
  if (size === Infinity) return value > 0 ? "∞" : "−∞";
  const text =
    size >= 1000 || !size ? whole(size)
    : size > 0 && size < 0.01 ? size.toExponential(1)
    : size.toFixed(size < 10 ? 2 : 1);
  return value < 0 ? `−${text}` : text;
}

const probability = (value) => (value < 0.001 ? "<.001" : value.toFixed(3).replace(/^0/, ""));

function download(name, type, text) {
  const link = element("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
