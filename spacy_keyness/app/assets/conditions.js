// Choosing documents from menus of their fields, written as the library's conditions.

const RELATIONS = [["=", "is"], ["!=", "is not"], ["range", "is from"], ["<", "is below"], [">", "is above"]];
const FEW_VALUES = 12;

const fieldLabel = (name) => (name === "id" ? "document" : name);
const isOrdered = (field) => field.kind !== "text" && field.name !== "id";

/** The fields that tell documents apart, with the documents' own names last. */
const usefulFields = (corpus) =>
  corpus.fields
    .filter((field) => field.distinct > 1 || field.values[0]?.[1] < corpus.docs)
    .sort((one, other) => (one.name === "id") - (other.name === "id"));

const fieldItems = (corpus, suits = () => true) =>
  usefulFields(corpus).filter(suits).map(({ name }) => [name, fieldLabel(name)]);

const valuesInOrder = ({ kind, values }) =>
  values.toSorted(([one], [other]) => (kind === "number" && one - other) || one.localeCompare(other, "en", { numeric: true }));

const LISTED_VALUE = /,\s*(?:"((?:[^"]|"")+)"\s*(?=,|$)|([^,]*))/g;
const valuesIn = (text) => [...`,${text}`.matchAll(LISTED_VALUE)].map(([, exact, loose]) => exact?.replaceAll('""', '"') ?? loose.trim());

/** Values go in quotes where they could be misread, or where their list is itself a `known` value. */
function condition(field, relation, values, known = []) {
  const isList = values.length > 1;
  const needsQuotes = (value) => /^[\s"=<>]|\s$/.test(value) ||
    (isList && (value.includes(",") || known.includes(values.join(","))));
  const written = (value) => (["=", "!="].includes(relation) && needsQuotes(value) ? `"${value.replaceAll('"', '""')}"` : value);
  return `${field}${relation}${values.map(written).join(",")}`;
}

function conditionRows(conditions, fields) {
  const rows = [];
  for (const text of conditions) {
    const [, name, relation, value] = /^\s*(.*?)\s*(!=|<=|>=|=|<|>)=?\s*(.*)$/s.exec(text) ?? [, text, "=", ""];
    if (relation === ">=" || relation === "<=") {
      const end = relation === ">=" ? "from" : "to";
      const open = rows.find((row) => row.name === name && row.relation === "range" && !row[end]);
      if (open) open[end] = value;
      else rows.push({ name, relation: "range", [end]: value });
      continue;
    }
    const known = (fields.find((field) => field.name === name)?.values ?? []).map(([each]) => String(each));
    rows.push({ name, relation, from: value, values: known.includes(value) && !value.startsWith('"') ? [value] : valuesIn(value) });
  }
  return rows;
}

function valuesControl(field, relation, row) {
  const name = fieldLabel(field.name);
  if (relation.endsWith("=")) {
    const items = valuesInOrder(field).map(([value, docs]) => [value, value, docs]);
    const ticks = tickMenu(items, row.values, { label: name, nothing: "choose…", takesTyped: field.distinct > items.length });
    return { node: ticks.node, read: () => (ticks.read().length ? [condition(field.name, relation, ticks.read(), items.map(([value]) => value))] : []) };
  }
  const [from, to] = [textBox(row.from, field.least ?? ""), textBox(row.to, field.most ?? "")];
  const ends = relation === "range" ? [[from, ">="], [to, "<="]] : [[from, relation]];
  const last = relation === "range" ? ["to", named(to.node, `${name}: to`)] : [];
  return {
    node: element("span", "range", named(from.node, `${name}: from`), ...last),
    read: () => ends.filter(([box]) => box.read()).map(([box, sign]) => condition(field.name, sign, [box.read()])),
  };
}

function conditionRow(corpus, row, onRemove) {
  const names = menu(fieldItems(corpus), row.name);
  const remove = named(button("sign", onRemove, "×"), "Remove this condition");
  const node = element("div", "condition", named(names.node, "Field"), element("span"), element("span"), remove);
  let values;
  function showField(given) {
    const field = corpus.fields.find(({ name }) => name === names.read()) ?? { name: names.read(), kind: "text", values: [] };
    const usual = isOrdered(field) && field.distinct > FEW_VALUES ? "range" : "=";
    const offered = RELATIONS.filter(([sign], at) => at < (isOrdered(field) ? 3 : 2) || sign === given.relation);
    const relations = menu(offered, given.relation ?? usual);
    const showValues = (kept) => node.children[2].replaceWith((values = valuesControl(field, relations.read(), kept)).node);
    relations.node.addEventListener("change", () => showValues(conditionRows(values.read(), corpus.fields)[0] ?? {}));
    node.children[1].replaceWith(named(relations.node, "Relation"));
    showValues(given);
  }
  names.node.addEventListener("change", () => showField({}));
  showField(row);
  return { node, read: () => values.read() };
}

/** `nothing` says what no condition means. With `startsOpen`, there is a row to fill in. */
function conditionsControl(corpus, conditions, { label, nothing, startsOpen = false }) {
  const rows = new Set();
  const none = element("span", "", nothing);
  const more = button("", () => add({}).node.firstChild.focus());
  const list = element("div", "listed");
  const node = named(element("div", "conditions", list, none, more), label);
  node.setAttribute("role", "group");
  more.hidden = !usefulFields(corpus).length;
  function update() {
    list.hidden = !(none.hidden = rows.size > 0);
    [more.className, more.textContent, more.title] = rows.size ? ["sign", "+", "Add a condition"] : ["plain", "Choose by field", ""];
    named(more, `${label}: ${more.title || more.textContent}`);
  }
  function add(given) {
    const row = conditionRow(corpus, given, () => (rows.delete(row), row.node.remove(), update(), more.focus()));
    rows.add(row);
    list.append(row.node);
    update();
    return row;
  }
  conditionRows([conditions ?? []].flat(), corpus.fields).forEach(add);
  if (startsOpen && !rows.size && !more.hidden) add({});
  update();
  return { node, read: () => [...rows].flatMap((row) => row.read()) };
}
