// A whole document, with the hits marked and one of them in view.

const CUTS = ["containing", "unit", "dedupe", "side"];

/** The paragraphs, and for each hit the mark that it starts in. Hits that overlap share a mark. */
function markedText(rows, { start: starts, end: ends }) {
  const marks = [];
  let hit = 0;
  const paragraphs = rows.map(({ start, text }) => {
    // The library counts code points.
    const letters = [...text];
    const made = element("p");
    const cut = (from, to) => letters.slice(from - start, to - start).join("");
    const end = start + letters.length;
    let done = start;
    const mark = (from, to) => {
      if (from >= done) made.append(cut(done, from), element("mark"));
      made.lastChild.append(cut(Math.max(from, done), (done = Math.max(done, to))));
      return made.lastChild;
    };
    if (hit && ends[hit - 1] > start) mark(start, ends[hit - 1]);
    for (; starts[hit] < end; hit++) marks[hit] = mark(starts[hit], ends[hit]);
    made.append(cut(done, end));
    return made;
  });
  return { paragraphs, marks };
}

function hitStepper(here, { position }, marks) {
  const status = element("span");
  status.setAttribute("role", "status");
  let at = Math.max(0, position.indexOf(Number(here.choices.at)));
  function show(step) {
    marks[at].removeAttribute("aria-current");
    at = (at + step + marks.length) % marks.length;
    marks[at].setAttribute("aria-current", "true");
    marks[at].scrollIntoView({ block: "center" });
    status.textContent = `Hit ${whole(at + 1)} of ${whole(marks.length)}`;
    if (step) here.keep({ at: position[at] });
  }
  const [previous, next] = [button("secondary", () => show(-1), "Previous"), button("secondary", () => show(1), "Next")];
  return { node: element("div", "actions", status, previous, next), start: () => (show(0), next.focus({ preventScroll: true })) };
}

SCREENS.set("show", {
  title: "Document", tab: "kwic", analysis: "show",
  async show(here) {
    const { options: o, place } = here;
    const isSearch = o.term || o.cql || o.pattern;
    const bar = element("div", "document-bar", button("plain", () => history.back(), "Back"), screenTitle(isolated(o.doc ?? "")));
    place.append(bar);
    const answer = await waiting(place, "Opening…", async () => {
      const first = await here.ask("show", o, { size: ALL_ROWS });
      for (let page = 2; first.rows.length < first.total; page++) first.rows.push(...(await here.ask("show", o, { size: ALL_ROWS, page })).rows);
      return first;
    });
    if (!answer) return;
    const { meta, rows } = answer;
    const { paragraphs, marks } = markedText(rows, meta.marks);
    const facts = [["words", whole(meta.words)], ...Object.entries(meta.fields)];
    const isCut = o.dedupe || (o.unit && o.unit !== "document") || o.side;
    const text = element("article", "text");
    for (const paragraph of paragraphs) text.append(paragraph);
    Object.assign(text, { lang: here.corpus.language, dir: here.corpus.direction });
    place.append(element("div", "document", element("aside", "",
      element("dl", "", ...facts.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", isolated(value))])),
      isCut ? element("p", "faint", "This is as much of it as was counted. ", link(here.to("show", without(o, CUTS)), "", "Show all of it")) : "",
      isSearch && !marks.length ? noteList(answer.notes) : ""), text), sources(answer));
    if (!marks.length) return;
    const stepper = hitStepper(here, meta.marks, marks);
    bar.append(stepper.node);
    stepper.start();
  },
});
