// The first screen: bringing texts, and the corpora that were brought before.

const STATUS_TEXTS = { new: "Not tagged yet", tagging: "Being tagged", failed: "Could not be tagged" };

/** Set while this screen is shown. A drop on any screen but Themes comes here. */
let bringFiles = null;

function dropZone(here) {
  const status = element("div");
  let isBusy = false;
  bringFiles = async (files) => {
    if (isBusy) return;
    isBusy = true;
    const cancelling = new AbortController();
    here.signal.addEventListener("abort", () => cancelling.abort());
    const bar = progressBar(() => cancelling.abort());
    bar.set("Copying the files…");
    status.replaceChildren(bar.node);
    try {
      const id = await uploadCorpus(await files, cancelling.signal, (done, all) => bar.set(`Copied ${whole(done)} of ${howMany(all, "file")}`, done, all));
      if (!here.signal.aborted) go(href(id, "texts"));
    } catch (error) {
      status.replaceChildren(cancelling.signal.aborted ? "" : problem(error));
    }
    isBusy = false;
  };
  const demo = () => waiting(status, "Getting the demo…", async () => {
    const { id } = await api("corpora", { method: "POST", body: { demo: true }, signal: here.signal });
    await startTagging(id, {});
    if (!here.signal.aborted) go(href(id, "texts", { then: href(id, "keywords") }));
  });
  return element("section", "drop",
    element("h2", "", "Drop files, a folder or a zip here"),
    element("p", "faint", "Plain text, Word, PDF, web pages, spreadsheets, news downloads, transcripts or tagged text. Subfolders and columns become fields to compare by."),
    element("div", "actions",
      filePicker("Choose files", "primary", bringFiles, { multiple: true }),
      filePicker("Choose a folder", "secondary", bringFiles, { webkitdirectory: true })),
    element("p", "faint", "No texts at hand? ", button("plain", demo, "Try the demo"), ", with State of the Union addresses."),
    status);
}

function corpusItem(corpus) {
  const about = corpus.docs ? sizeOf(corpus) : STATUS_TEXTS[corpus.status];
  const made = element("li", "", link(href(corpus.id, ""), "", isolated(corpus.name)), element("span", "faint", about ?? ""));
  async function remove() {
    const warning = element("p", "", "This removes Keyness’s copy of the texts, and their themes. Your own files stay as they are.");
    if (!(await dialog(`Remove ${corpus.name}?`, [warning], "Remove"))) return;
    await waiting(made, "Removing…", async () => {
      await request(corpusPath(corpus.id), { method: "DELETE" });
      await render();
      document.querySelector("h1").focus();
    });
  }
  if (corpus.removable) made.append(named(button("plain", remove, "Remove"), `Remove ${corpus.name}`));
  return made;
}

SCREENS.set("home", {
  async show(here) {
    here.place.append(screenTitle("Bring your texts"),
      element("p", "lead", "Find their keywords and read them in context. The texts never leave this computer."),
      dropZone(here));
    const { corpora } = await api("state", { signal: here.signal });
    if (corpora.length) {
      here.place.append(element("section", "", element("h2", "", "Your corpora"), element("ul", "corpora", ...corpora.map(corpusItem))));
    }
  },
});

function listenForDrops() {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dragging"));
  addEventListener("drop", async (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dragging");
    const files = droppedFiles(event.dataTransfer);
    if (document.querySelector(".themes")) return loadDictionary(await files);
    if (!document.querySelector(".drop")) await go("#/");
    bringFiles(files);
  });
}
