// The explorer's terms, and the one state from which all its parts are drawn.

/** A table's rows as objects, made when they are first needed. */
function rowsAsTerms(content, table) {
  return (table.terms ??= table.rows.map((row, number) => {
    const term = Object.fromEntries(content.columns.map((name, at) => [name, row[at]]));
    // JSON has no infinity.
    for (const name of content.numberColumns) if (typeof term[name] === "string") term[name] = Number(term[name]);
    const name = term.name ?? term.form;
    const inflected = (term.inflected ?? []).map(folded);
    return Object.assign(term, { number, name, inflected, spellings: [folded(name), folded(term.term)] });
  }));
}

/** The term that is spelled so, or else the one that this is a form of. */
function spelledAs(terms, typed, base = typed) {
  return terms.find((term) => term.spellings.includes(typed))
    ?? terms.find((term) => term.inflected.includes(typed) || term.spellings.includes(base));
}

/** What the reader has chosen. After any change, the chosen term is one of those listed. */
class ExplorerState {
  #patterns = new Map();
  #baseForms = new Map();
  #alphabet = new Intl.Collator();

  constructor(content, saved) {
    this.content = content;
    this.open(saved);
    this.search = saved.search ?? "";
    this.pattern = saved.pattern ?? "";
    this.significant = Boolean(saved.significant);
    this.chart = saved.chart || "rates";
    this.sort = saved.sort || "-score";
    this.chosen = this.terms.find((term) => term.term === saved.term);
    this.settle();
  }

  /** By the names of the group and of the kind of table. What is not named stays. */
  open({ group, table = this.table?.kind }) {
    const { comparisons } = this.content;
    this.comparison = comparisons.find((each) => each.group === group) ?? this.comparison ?? comparisons[0];
    const { tables } = this.comparison;
    this.table = tables.find((each) => each.kind === table) ?? tables[0];
    for (const { term, inflected } of rowsAsTerms(this.content, tables[0])) {
      for (const form of inflected) if (!this.#baseForms.has(form)) this.#baseForms.set(form, folded(term));
    }
  }

  get terms() { return rowsAsTerms(this.content, this.table); }
  get typed() { return folded(this.search); }
  get isFiltered() { return Boolean(this.pattern) || (this.significant && this.table.significant !== null); }

  // Words and phrases have different patterns, so each kind of table keeps its own.
  get pattern() { return this.#patterns.get(this.table.kind) ?? ""; }
  set pattern(value) { this.#patterns.set(this.table.kind, value); }

  get saved() {
    const { comparison, table, search, pattern, significant, chart, sort, chosen } = this;
    return {
      group: comparison.group ?? "", table: table.kind, search, pattern,
      significant: significant ? "1" : "", chart, sort, term: chosen?.term ?? "",
    };
  }

  #base() { return this.typed.split(" ").map((word) => this.#baseForms.get(word) ?? word).join(" "); }

  exactAmong(terms) { return this.typed ? spelledAs(terms, this.typed, this.#base()) : undefined; }

  /** The terms that hold what was typed, or that it is a form of. */
  found(table = this.table) {
    const [typed, base] = [this.typed, this.#base()];
    return rowsAsTerms(this.content, table).filter(({ spellings, inflected }) =>
      spellings.some((text) => text.includes(typed) || text === base) || inflected.some((text) => text.startsWith(typed)));
  }

  filtered(terms, table = this.table) {
    const pattern = this.#patterns.get(table.kind);
    return terms.filter((term) => (!this.significant || table.significant === null || term.significant) && (!pattern || term.pattern === pattern));
  }

  /** Goes to the table with the very term, or else to one with any match. The open table comes first. */
  find(text) {
    this.search = text;
    const tables = [this.table, ...this.comparison.tables];
    const exact = this.exactAmong(tables.flatMap((table) => this.found(table)));
    this.table = tables.find((table) => (exact ? table.terms.includes(exact) : this.found(table).length)) ?? this.table;
    this.chosen = exact ?? this.chosen;
  }

  /** Chooses a term of the open table, and lifts only what would hide it. */
  choose(term) {
    if (!this.found().includes(term)) this.search = "";
    if (term.pattern !== this.pattern) this.pattern = "";
    if (!this.filtered([term]).length) this.significant = false;
    this.chosen = term;
  }

  settle() {
    const [sign, column] = this.sort.startsWith("-") ? [-1, this.sort.slice(1)] : [1, this.sort];
    const inOrder = (one, other) => {
      const [first, second] = [one[column] ?? null, other[column] ?? null];
      if (first === null || second === null) return (first === null) - (second === null);
      return sign * (column === "name" ? this.#alphabet.compare(first, second) : (first > second) - (first < second));
    };
    const listed = this.filtered(this.found()).sort((one, other) => inOrder(one, other) || one.rank - other.rank);
    this.listed = listed;
    if (listed.includes(this.chosen)) return;
    this.chosen = this.exactAmong(listed) ?? listed.slice(0, 10).find((term) => term.significant) ?? listed[0] ?? null;
  }
}
