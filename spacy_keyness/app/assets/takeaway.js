// What leaves the page: tables, charts, the report, the methods paragraph and the command.

async function saveFrom(path, query) {
  const response = await request(path, { query });
  const header = response.headers.get("Content-Disposition") ?? "";
  const [, encoded] = /filename\*=utf-8''([^;]+)/i.exec(header) ?? [];
  const name = encoded ? decodeURIComponent(encoded) : /filename="?([^";]+)/.exec(header)?.[1];
  const file = await response.blob();
  download(name ?? "keyness", file.type, file);
}

/** `items` are `[label, path, query]`, and `query` is called at the click. */
function saveButtons(title, items) {
  const status = element("span");
  let isBusy = false;
  const buttons = items.map(([label, path, query]) => named(button("plain", async () => {
    if (isBusy) return;
    isBusy = true;
    status.replaceChildren();
    await waiting(status, "Preparing…", () => saveFrom(path, query?.()));
    isBusy = false;
  }, label), `${title}: ${label}`));
  return element("div", "saves", element("span", "faint", title), ...buttons, status);
}

function saveTable(here, analysis, o) {
  const path = corpusPath(here.corpus.id, analysis, "download");
  return saveButtons("Save the table", [["Excel", "xlsx"], ["CSV", "csv"], ["Word", "docx"]].map(([label, format]) => [label, path, () => ({ o, format })]));
}

function saveChart(here, analysis, query) {
  const path = corpusPath(here.corpus.id, analysis, "download");
  return saveButtons("Save the chart", ["png", "svg", "pdf"].map((format) => [format.toUpperCase(), path, () => ({ ...query(), format })]));
}

function sources({ methods, command }) {
  // A command breaks between its words, and never after the dashes of an option.
  const pieces = (text, tag) => (tag === "pre" ? text.split(/( )/).map((word, at) => (at % 2 ? word : element("span", "", word))) : [text]);
  const part = (key, title, text, tag) =>
    text ? fold(key, title, element(tag, `prose ${key}`, ...pieces(text, tag)), copyButton("Copy", () => text)) : "";
  return element("div", "sources", part("methods", "Methods paragraph", methods, "p"), part("command", "The same in a terminal", command, "pre"));
}
