// Talking to the server, one piece of work at a time, and showing what goes wrong.
export const form = document.forms[0];
export const byId = (id) => document.getElementById(id);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const texts = () => byId("top").dataset;
export const settings = { lang: texts().lang };

let queue = Promise.resolve();
let waiting = 0;
let cancels = 0;

export function address(path, query = {}) {
  const { lang } = settings, kind = form.elements.kind.value;
  return `${path}?${new URLSearchParams({ tab: document.body.dataset.tab, lang, kind, ...query })}`;
}

export async function ask(path, body, query) {
  const how = body === undefined ? {} : { method: "POST", body };
  const response = await fetch(address(path, query), how).catch(() => {
    throw { error: texts().stopped };
  });
  if (response.ok) return response;
  const isOurs = response.headers.get("Content-Type") === "application/json";
  throw isOurs ? await response.json() : { error: await response.text() };
}

// Work is done in the order asked. An error about no one choice is shown in the part `place`.
export function run(stage, place, work) {
  const asked = cancels;
  waiting += 1;
  form.ariaBusy = "true";
  queue = queue.then(async () => {
    const started = Date.now();
    let step = {};
    let isAsking = false;
    const timer = setInterval(async () => {
      byId("progress").hidden = false;
      byId("cancel").textContent = texts().cancel;
      byId("elapsed").textContent = `${Math.round((Date.now() - started) / 1000)} s`;
      show(step.label ?? texts()[stage], step);
      if (isAsking) return;
      isAsking = true;
      step = await ask("progress").then((response) => response.json()).catch(() => ({}));
      isAsking = false;
    }, 300);
    if (asked === cancels || stage === "reading") {
      for (const old of all(".error, .note")) old.remove();
      await work().catch((failure) => complain(failure, place));
    }
    clearInterval(timer);
    form.ariaBusy = String((waiting -= 1) > 0);
    byId("progress").hidden = true;
    byId("stage").textContent = "";
  });
}

// Name a step, and fill the bar if it counts its parts. A screen reader hears only a new name.
function show(label, { done, total }) {
  if (byId("stage").textContent !== label) byId("stage").textContent = label;
  const bar = byId("progress").querySelector("progress");
  if (total) bar.value = done / total;
  else bar.removeAttribute("value");
}

// The server answers the cancelled request with an error. Analyses that wait behind it are dropped.
export function cancel() {
  cancels += 1;
  ask("cancel", "").catch(() => {});
}

export function note(text, className, role) {
  return Object.assign(document.createElement("p"), { textContent: text, className, role });
}

function complain(failure, place) {
  const isAbout = (part) => part.dataset.about.split(" ").includes(failure.about);
  const beside = all("[data-about]:not([hidden])").find(isAbout);
  const error = note(failure.error ?? String(failure), "error", "alert");
  (beside ?? [place, "source", "study"].map(byId).find((part) => part.offsetParent)).append(error);
  beside?.closest("details")?.setAttribute("open", "");
  beside?.querySelector("select, button, input:not([type=hidden])")?.focus({ preventScroll: true });
  error.scrollIntoView({ block: "nearest" });
}

export function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function contentOf(file) {
  if (file.size > Number(document.body.dataset.mostBytes)) throw { error: texts().tooLarge };
  return file.arrayBuffer().catch(() => {
    throw { error: texts().unreadable };
  });
}
