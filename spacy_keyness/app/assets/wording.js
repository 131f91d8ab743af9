// The page's words for the library's options. One that is not listed goes by its own name.

const LABELS = new Map(Object.entries({
  where: "Documents", against: "Reference", containing: "Containing", unit: "Keep the whole",
  by: "Groups", within: "Like with like", along: "Along", reference: "Reference corpus",
  dedupe: "Count copied passages once", cluster_by: "Documents that belong together",
  attr: "Count words by", hyphens: "Hyphenated words", mend: "Mend the tagger’s slips",
  terms: "List", n: "Length of phrases", pattern: "Pattern", dictionary: "Themes", cql: "CQL",
  skip_function_words: "Pass over function words", min_count: "Least count", min_docs: "Least documents",
  stopwords: "Leave out stop words", pos: "Part of speech", exclude_pos: "Leave out parts of speech",
  fold_nested: "Leave out fragments of longer terms", top: "Rows in each list", significant: "Significant only",
  under: "Show the underused end", seed: "Random seed", alpha: "Significance level", measure: "Rank by",
  yates: "Yates’ correction", smoothing: "Smoothing", prior_size: "Size of the prior", background: "Prior",
  denominator: "Measure phrases against", test: "Test", sort: "Sort by", sample: "Random sample",
  window: "Words each side", left: "Words to the left", right: "Words to the right", near: "With this word nearby",
  wording: "Only this wording",
  context: "Show", count_by: "Count by", other: "Compare with the word", period: "Period",
  extrapolate: "Predict for this many words", raw: "Keep headers and markup", split: "Start a document at",
  ignore: "Leave out", name_fields: "Fields in the files’ names", text_column: "Column of text",
  date_column: "Column of dates", header: "Header row", lines: "Each line is a document",
  input_format: "Format", skip_bad: "Skip files that cannot be read", date_order: "Order of dates",
  columns: "Columns of a vertical file", document_tag: "Element of a document", lang: "Language",
  metadata: "Table of fields", metadata_key: "Join that table on", model: "spaCy pipeline",
  conflate: "Count one word as another", own_stops: "Leave out these words",
  tags: "Find lemmas and parts of speech", parse: "Parse for word sketches", install: "Download a missing language",
}));

const HINTS = new Map(Object.entries({
  attr: "", hyphens: "", terms: "", measure: "", test: "Where q, the false discovery rate, comes from.",
  mend: "Off, the tagger’s tokens and lemmas count just as they are.", stopwords: "Words such as the, of and we.",
  tags: "Off, the texts are only split into words, which is far faster.", input_format: "Usually found by itself.",
  install: "Fetches its spaCy pipeline, which needs a network.", background: "For the measures that have a prior.",
  conflate: "", model: "", tagset: "The tags of text that came tagged.", metadata: "One of the files, with a row for each of the others.",
  top: "0 shows all.", pos: "", exclude_pos: "", date_order: "For dates such as 01/02/2008.", denominator: "",
}));

const VALUE_LABELS = new Map(Object.entries({
  attr: { lemma: "Lemma", lower: "Word form", text: "Word form, with its capitals", stem: "Stem", pos: "Part of speech", tag: "Fine tag" },
  hyphens: { split: "Two words", keep: "One word" },
  terms: { both: "Words and phrases", words: "Words", phrases: "Phrases", ngrams: "N-grams", relations: "Grammatical pairs" },
  denominator: { words: "All words", matches: "Phrases of their length" },
  test: { auto: "Automatic", documents: "Shuffle documents", segments: "Shuffle stretches of text", scatter: "The text’s own scatter", tokens: "Tokens as independent" },
  date_order: { dmy: "Day, month, year", mdy: "Month, day, year", ymd: "Year, month, day" },
  measure: {
    auto: "Automatic", g2: "Log-likelihood (G²)", g2_ucrel: "Log-likelihood (UCREL)", z: "Z score", t: "T score",
    chi2: "Chi-squared", fisher: "Fisher’s exact test", bic: "BIC", mi: "MI", mi3: "MI3", npmi: "Normalised MI",
    diff: "Difference of rates", percent_diff: "%DIFF", lrc: "Conservative log ratio (LRC)", log_dice: "logDice",
    log_odds_prior: "Log odds with a prior", fightin: "Fightin’ words", delta_p: "Delta P",
    delta_p_reverse: "Delta P, reversed", c_value: "C-value",
  },
}));

const PARTS_OF_SPEECH = [
  ["NOUN", "Noun"], ["VERB", "Verb"], ["ADJ", "Adjective"], ["ADV", "Adverb"], ["PROPN", "Name"],
  ["PRON", "Pronoun"], ["AUX", "Auxiliary"], ["ADP", "Preposition"], ["DET", "Determiner"], ["NUM", "Number"],
  ["CCONJ", "Coordinator"], ["SCONJ", "Subordinator"], ["PART", "Particle"], ["INTJ", "Interjection"],
];

const spelledOut = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
const labelOf = (name) => LABELS.get(name) ?? spelledOut(name);
const valueLabel = (name, value) => VALUE_LABELS.get(name)?.[value] ?? spelledOut(value);
const howMany = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const sizeOf = ({ words, docs }) => `${howMany(words, "word")} in ${howMany(docs, "document")}`;

const FLAG = /(?<![\w-])(?:--(no-)?([a-z]+(?:-[a-z]+)*)|-(n)\b)(?: (lower|lemma|text|words|sentence|paragraph|phrases|ngrams|relations|g2|tokens|\d+)\b| [A-Z]+\b|(?<=--lang) [a-z]{2}\b)?/g;
const ONLY_IN_A_TERMINAL = /--top 0|--format|(?<![\w-])-o |give kwic|^\s*keyness \w+ CORPUS/;
const TERMINAL_ADVICE = / (?:If the shell has|keyness show prints) [^.]*\./g;
const flagName = ([, , long, short]) => (long ?? short).replaceAll("-", "_");
const isOptionName = (name) => LABELS.has(name) || [...declared.values()].some((options) => options.has(name));

/** The options that a message of the library names, in order. */
const optionsNamedIn = (text) => [...text.matchAll(FLAG)].map(flagName).filter(isOptionName);

/** A message of the library, with the page's labels in place of flags. */
const plainly = (text) =>
  text.replace(FLAG, (...found) => {
    const [all, no, , , value] = found;
    const name = flagName(found);
    if (!isOptionName(name)) return all;
    return `“${labelOf(name)}${value ? `: ${valueLabel(name, value)}` : ""}”${no ? " switched off" : ""}`;
  }).replace(/\bPass “/g, "Choose “").replace(TERMINAL_ADVICE, "");

/** A list that was wrapped for a terminal is one line again. */
const plainLines = (lines) =>
  lines.join("\n").replace(/,\n\s*/g, ", ").split("\n").filter((line) => line && !ONLY_IN_A_TERMINAL.test(line)).map(plainly);
