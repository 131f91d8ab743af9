// The chosen term's figures, in plain words.

function explorerDetail(state, hooks, goBack) {
  const ROLES = ["target", "reference"];
  const ALIKE_WITHIN = 1.05;
  const [title, countedAs, verdict] = [element("h3", "chosen-term"), element("span", "faint"), element("p", "verdict")];
  verdict.setAttribute("aria-live", "polite");
  const summary = element("div", "summary", title, countedAs, verdict);
  const [counts, evidence] = [element("table", "counts"), element("p", "faint evidence")];
  let [more, shown] = [element("div"), undefined];
  const node = element("aside", "detail", summary, counts, evidence, more, button("plain back", goBack, "Back to the table"));
  node.setAttribute("aria-label", "The chosen term");
  node.tabIndex = -1;

  function effectOf(term) {
    const { sides } = state.comparison;
    if (term.reference_pm === null) {
      if (state.table.kind === "terms") return ["It is ranked by how much commoner its words are here than in ", isolated(sides[1].name), "."];
      return ["There is no reference for phrases, so they are ranked by how well their words hold together."];
    }
    const most = term.target_pm >= term.reference_pm ? 0 : 1;
    const [high, low] = [term[`${ROLES[most]}_pm`], term[`${ROLES[1 - most]}_pm`]];
    const [here, there] = [isolated(sides[most].name), isolated(sides[1 - most].name)];
    const [count, other] = [term[ROLES[most]], term[ROLES[1 - most]]];
    if (other === 0) {
      const often = count === null ? `${decimal(high)} times per million ${state.table.unit}` : count === 1 ? "once" : `${whole(count)} times`;
      return ["It occurs ", element("strong", "", often), " in ", here, " and ", element("strong", "", "never"), " in ", there, "."];
    }
    const ratio = high / low;
    if (!(ratio >= ALIKE_WITHIN)) return ["It is about as common in ", here, " as in ", there, "."];
    // A partial list gives only an upper bound for a term that it leaves out.
    const isBound = other === null && sides[1 - most].words !== null;
    const times = `${isBound ? "at least " : ""}${ratio < 10 ? ratio.toFixed(1) : whole(ratio)} times as common`;
    return ["It is ", element("strong", "", times), " in ", here, " as in ", there, "."];
  }

  function verdictOf(term) {
    if (term.q === null) return " It was ranked, and not tested for significance.";
    return term.significant ? " The difference is significant." : " The difference could be chance.";
  }

  function evidenceOf(term) {
    const parts = term.score === null ? [] : [`${state.table.scoreTitle}: ${decimal(term.score)}.`];
    if (term.log_ratio !== null) parts.push(`Log ratio: ${decimal(term.log_ratio)} (each 1 is a doubling).`);
    if (term.strata && term.adjusted_log_ratio !== null) {
      parts.push(`Like with like: ${decimal(term.adjusted_log_ratio)}, that way in ${term.strata_agreeing} of ${term.strata} strata.`);
    }
    if (state.comparison.sides[1].words === null && term.reference_pm !== null) {
      parts.push("General rates are rough, and a word that is not listed is given one per million.");
    }
    if (term.q !== null) {
      const share = term.q < 0.001 ? "under 0.1%" : `about ${(term.q * 100).toFixed(term.q < 0.1 ? 1 : 0)}%`;
      const q = probability(term.q).replace("<", "<\u00a0").replace(/^(?!<)/, "=\u00a0");
      parts.push(`q\u00a0${q}: of the terms with evidence this strong, ${share} are expected to be chance findings.`);
    }
    return parts.join(" ");
  }

  function showCounts(term) {
    const { sides } = state.comparison;
    const hasDocuments = sides.some((side) => side.docs !== null);
    const headers = ["", "Count", `Per million ${state.table.unit}`, ...(hasDocuments ? ["Documents"] : [])];
    const rows = ROLES.flatMap((role, number) => {
      const side = sides[number];
      const [count, rate, documents] = ["", "_pm", "_docs"].map((end) => term[role + end]);
      if (rate === null) return [];
      const isBound = count === null && side.words !== null;
      const cells = [
        isBound ? "not listed" : count === null ? "–" : whole(count),
        (isBound ? "≤ " : "") + decimal(rate),
        ...(hasDocuments ? [documents === null ? "–" : `${whole(documents)} of ${whole(side.docs)}`] : []),
      ];
      return element("tr", `side-${number}`, element("th", "", element("span", "name", isolated(side.name))), ...cells.map((text) => element("td", "", text)));
    });
    counts.replaceChildren(
      element("thead", "", element("tr", "", ...headers.map((text) => element("th", "", text)))),
      element("tbody", "", ...rows),
    );
  }

  function show() {
    const term = state.chosen;
    if (term === shown) return null;
    shown = term;
    node.hidden = !term;
    // A new place each time, so that a late answer for an earlier term shows nowhere.
    clear();
    more.replaceWith((more = element("div", "more")));
    if (!term) return null;
    title.replaceChildren(isolated(term.name));
    const pattern = term.pattern && !term.name.includes(`(${term.pattern})`) ? term.pattern : "";
    const isPlain = term.term.toLowerCase() === term.name.toLowerCase();
    countedAs.replaceChildren(...(isPlain ? [] : ["Counted as “", isolated(term.term), pattern ? "” · " : "”"]), pattern);
    verdict.replaceChildren(...effectOf(term), verdictOf(term));
    evidence.textContent = evidenceOf(term);
    showCounts(term);
    return hooks.detail?.(more, term, state.comparison, state.table);
  }

  const clear = () => more.querySelectorAll(".chart").forEach((place) => draw(place, null));

  // The browser does not know that the heading, which stays in view, may cover what has the focus.
  node.addEventListener("focusin", ({ target }) => {
    if (target === node || !target.matches(":focus-visible")) return;
    requestAnimationFrame(() => {
      const covered = summary.getBoundingClientRect().bottom - target.getBoundingClientRect().top;
      if (covered > 0) scrollBy(0, -covered - 4);
    });
  });
  return { node, show, close: clear };
}
