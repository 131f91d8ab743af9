// Concordance lines, each of which leads to its place in its document.

const LONGEST_SOURCE = 28;

/** The end of a document's name tells it from the others. */
const shortName = (doc) => ([...doc].length > LONGEST_SOURCE ? `…${[...doc].slice(1 - LONGEST_SOURCE).join("")}` : doc);

/** `o` is what found the lines, so that the document has the same hits. With `field`, a line shows that. */
function lineList(corpus, o, rows, field) {
  const lines = rows.map((row, at) => {
    const open = () => go(href(corpus.id, "show", { doc: row.doc, ...takenBy("show", o), at: row.position }));
    const source = String(row[`field_${field}`] ?? row[field] ?? (o.context ? row.doc : shortName(row.doc)));
    const line = concordanceLine({ ...row, source }, { onOpen: open, first: !at, expanded: Boolean(o.context) });
    line.title = row.doc;
    line.dataset.key = `line-${row.doc}-${row.position}`;
    return line;
  });
  return concordance(lines, corpus.direction);
}
