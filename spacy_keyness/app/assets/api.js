// Requests to the server that gave this page.

class Refusal extends Error {
  constructor(answer) {
    super(answer.error);
    this.answer = answer;
  }
}

class Stopped extends Error {}

function sayStopped(text) {
  const banner = document.getElementById("stopped");
  const again = button("plain", () => render(), "Try again");
  banner.replaceChildren(element("strong", "", "Keyness has stopped. "), text, " ", again);
  banner.hidden = false;
  banner.scrollIntoView({ block: "nearest" });
  return new Stopped("Keyness has stopped.");
}

/** `query.o` holds the library's options. A body that is no file goes as JSON. */
async function request(path, { method, query = {}, body, signal } = {}) {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value != null) search.set(name, name === "o" ? JSON.stringify(value) : value);
  }
  const isJson = body !== undefined && !(body instanceof Blob);
  const sent = isJson ? { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } } : { body };
  let response;
  try {
    response = await fetch(`api/${path}?${search}`, { method, signal, ...sent });
  } catch (error) {
    if (signal?.aborted) throw error;
    // A file that cannot be read, or is refused midway, fails just as a stopped server does.
    if (body instanceof Blob && (await request("state"))) {
      throw new Refusal({ error: `${body.name} could not be copied. It may be too large, or have been moved.` });
    }
    throw sayStopped("Start it again with “keyness open”, and use the address that it prints. Your corpora and themes are kept.");
  }
  document.getElementById("stopped").hidden = true;
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  throw new Refusal({ error: `The server could not answer (${response.status}). Its window may say why.`, ...answer });
}

async function api(path, settings) {
  const response = await request(path, settings);
  const answer = response.status === 204 ? null : await response.json();
  settings?.signal?.throwIfAborted();
  return answer;
}

const corpusPath = (id, ...rest) => ["corpora", encodeURIComponent(id), ...rest].join("/");

/** The options of each analysis, by name, as the library declares them. */
const declared = new Map();

async function loadDeclarations() {
  for (const [analysis, list] of Object.entries(await api("options"))) {
    declared.set(analysis, new Map(list.map((option) => [option.name, option])));
  }
}

const isGiven = (value) => value != null && value !== "" && value.length !== 0;

/** Those of the named options that have a value. */
const picked = (options, names) =>
  Object.fromEntries(Object.entries(options).filter(([name, value]) => names.includes(name) && isGiven(value)));

const without = (options, names) => picked(options, Object.keys(options).filter((name) => !names.includes(name)));

/** Those that an analysis takes. `side` is the server's own name for one side of a comparison. */
const takenBy = (analysis, options) => picked(options, ["side", ...declared.get(analysis).keys()]);
