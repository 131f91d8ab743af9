// From dropped or chosen files to a new corpus on the server.

const UPLOADS_AT_ONCE = 4;

const isHidden = (path) => path.split("/").some((part) => part.startsWith(".") || part === "__MACOSX");
const chosenFiles = (input) => [...input.files].map((file) => ({ file, path: file.webkitRelativePath || file.name }));

async function filesUnder(entry) {
  if (isHidden(entry.name)) return [];
  if (entry.isFile) return [{ file: await new Promise((...ends) => entry.file(...ends)), path: entry.fullPath.slice(1) }];
  const [reader, children] = [entry.createReader(), []];
  // A folder gives its entries a batch at a time.
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) children.push(...batch);
  return (await Promise.all(children.map(filesUnder))).flat();
}

async function droppedFiles({ items, files }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  return entries.length ? (await Promise.all(entries.map(filesUnder))).flat() : chosenFiles({ files });
}

/** A single folder names the corpus, and its subfolders become the field `folder`. */
function asCorpus(files) {
  const tops = [...new Set(files.map(({ path }) => path.split("/")[0]))];
  const isOneFolder = tops.length === 1 && files[0].path.includes("/");
  const paths = files.map(({ file, path }) => ({ file, path: isOneFolder ? path.slice(tops[0].length + 1) : path }));
  const stems = tops.map((top) => (isOneFolder ? top : top.replace(/(?<=.)\.\w+$/, "")));
  const name = stems.length > 2 ? `${stems[0]} and ${whole(stems.length - 1)} more` : stems.join(" and ");
  return { name, files: paths.filter(({ path }) => !isHidden(path)) };
}

/** Gives the new corpus's id. If a file is refused, or `signal` aborts, nothing is left behind. */
async function uploadCorpus(given, signal, onProgress) {
  const { name, files } = asCorpus(given);
  if (!files.length) throw new Refusal({ error: "There are no files in that. Choose files, or a folder that holds some." });
  const { id } = await api("corpora", { method: "POST", body: { name } });
  let [started, done, failure] = [0, 0, null];
  async function send() {
    while (started < files.length && !failure) {
      const { file, path } = files[started++];
      await request(corpusPath(id, "file"), { method: "PUT", query: { name: path }, body: file, signal }).catch((error) => (failure ??= error));
      onProgress(++done, files.length);
    }
  }
  await Promise.all(Array.from({ length: UPLOADS_AT_ONCE }, send));
  if (!failure) return id;
  await request(corpusPath(id), { method: "DELETE" });
  throw failure;
}

function filePicker(label, className, onChosen, settings) {
  const input = Object.assign(element("input"), { type: "file", hidden: true, ...settings });
  input.addEventListener("change", () => {
    if (input.files.length) onChosen(chosenFiles(input));
    input.value = "";
  });
  return element("span", "", button(className, () => input.click(), label), input);
}

/** A bar with its text and a way out. Without a total it only shows that work goes on. */
function progressBar(onCancel) {
  const [bar, text] = [named(element("progress"), "Progress"), element("span")];
  const cancel = button("secondary", onCancel, "Cancel");
  text.setAttribute("role", "status");
  return {
    node: element("div", "progress", text, bar, cancel),
    cancel,
    set(message, done, total) {
      text.textContent = message;
      if (total) bar.value = done / total;
      else bar.removeAttribute("value");
    },
  };
}
