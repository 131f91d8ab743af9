// What needs no reference: word lists, collocations and the vocabulary's profile.

const termKinds = (corpus, kinds) =>
  [...kinds, ...(corpus.hasTrees ? ["relations"] : [])].map((kind) => [kind, valueLabel("terms", kind)]);

function listScreen(here, lead, own, omit = []) {
  const form = new Form(here, { kept: ["chart"] });
  here.place.append(screenTitle(here.screen.title), element("p", "lead", lead), form.node);
  form.row(...own(form), form.field("where"), form.submit("Show"));
  form.foldRest({ omit });
  return form;
}

const rowLines = (here) => (row, { meta }) => {
  const [id, o] = sideOfRow(here, row, meta);
  return href(id, "kwic", { ...rowSearch(row, { ...o, terms: meta.settings.terms }), ...picked(o, TEXT_CHOICES) });
};

SCREENS.set("freq", {
  title: "Word list", tab: "freq", analysis: "freq",
  async show(here) {
    here.keep({ terms: here.choices.terms ?? "words" });
    const form = listScreen(here, "What is most frequent, and how evenly it is spread.", (form) => [
      form.field("terms", { items: termKinds(here.corpus, ["words", "phrases", "ngrams"]), isQuick: true }),
      form.field("attr", { isQuick: true }), form.field("pos"), form.field("stopwords", { isQuick: true }),
    ], ["top"]);
    await showResult(here, form, { lead: rowLines(here) });
  },
});

SCREENS.set("collocations", {
  title: "Collocations", tab: "collocations", analysis: "collocations",
  async show(here) {
    const form = listScreen(here, "The phrases that hold together more than chance predicts.", (form) => [
      form.field("terms", { items: [["both", "Phrases"], ...termKinds(here.corpus, ["ngrams"])], isQuick: true }),
      form.field("measure", { isQuick: true }), form.field("fold_nested", { isQuick: true }),
    ], ["top"]);
    await showResult(here, form, { lead: rowLines(here) });
  },
});

SCREENS.set("profile", {
  title: "Vocabulary", tab: "profile", analysis: "profile",
  async show(here) {
    const form = listScreen(here, "How many different words there are, how many are rare, and how that grows.", (form) => [
      form.field("attr", { isQuick: true }), form.field("by", { isQuick: true }),
    ]);
    await showResult(here, form, { size: ALL_ROWS });
  },
});
