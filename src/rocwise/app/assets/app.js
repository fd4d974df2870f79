// The server words and lays out everything. This sends it the form and swaps in parts of its answer.
const form = document.forms[0];
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const texts = () => byId("top").dataset;
const filled = () => new URLSearchParams(new FormData(form));
const hasReport = () => Boolean(byId("report").dataset.key);

let lang = texts().lang;
let table; // kept so that another sheet or encoding can be tried
let edits = 0; // changes to the choices, counted to tell whether the report has them all
let queue = Promise.resolve();

function address(path, query = {}) {
  return `${path}?${new URLSearchParams({ tab: document.body.dataset.tab, lang, ...query })}`;
}

async function ask(path, body, query) {
  const how = body === undefined ? {} : { method: "POST", body };
  const response = await fetch(address(path, query), how).catch(() => {
    throw { error: texts().stopped };
  });
  if (response.ok) return response;
  const isOurs = response.headers.get("Content-Type") === "application/json";
  throw isOurs ? await response.json() : { error: await response.text() };
}

// Work is done in the order asked. An error about no one choice is shown in the part `place`.
function run(stage, place, work) {
  queue = queue.then(async () => {
    for (const old of all(".error")) old.remove();
    const started = Date.now();
    const timer = setInterval(() => {
      byId("progress").hidden = false;
      byId("elapsed").textContent = `${Math.round((Date.now() - started) / 1000)} s`;
      if (byId("stage").textContent !== texts()[stage]) byId("stage").textContent = texts()[stage];
    }, 300);
    form.ariaBusy = "true";
    await work().catch((failure) => complain(failure, place));
    clearInterval(timer);
    form.ariaBusy = "false";
    byId("progress").hidden = true;
    byId("stage").textContent = "";
  });
}

function complain(failure, place) {
  const beside = all("[data-about]").find((part) => part.dataset.about.split(" ").includes(failure.about));
  const note = Object.assign(document.createElement("p"), { className: "error", role: "alert" });
  note.textContent = failure.error ?? String(failure);
  (beside ?? byId(place)).append(note);
  beside?.closest("details")?.setAttribute("open", "");
  beside?.querySelector("select, input:not([type=hidden])")?.focus({ preventScroll: true });
  note.scrollIntoView({ block: "nearest" });
}

function swap(html, ids) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const focused = document.activeElement;
  for (const id of ids) {
    const old = byId(id), part = fresh.getElementById(id);
    if (part.dataset.key && part.dataset.key === old.dataset.key) continue;
    for (const { id } of all("details[open]", old)) fresh.getElementById(id)?.setAttribute("open", "");
    old.replaceWith(part);
  }
  document.documentElement.lang = fresh.documentElement.lang;
  if (!focused.isConnected) {
    const isTwin = (control) => control.name === focused.name && control.value === focused.value;
    (byId(focused.id) ?? all("input").find(isTwin))?.focus();
  }
  summarise();
}

// What is folded away or spread over many boxes is summed up in one place.
function summarise() {
  const boxes = all("[name=scores]"), ticked = boxes.filter((box) => box.checked).length;
  if (byId("all")) {
    byId("all").checked = ticked === boxes.length;
    byId("all").indeterminate = 0 < ticked && ticked < boxes.length;
  }
  const sent = filled();
  const used = all("#further .field").filter((field) => sent.get(field.dataset.about));
  byId("in-use")?.replaceChildren(used.map((field) => field.firstElementChild.textContent.trim()).join(" · "));
}

async function refresh(ids) {
  let sent, html;
  do { // again, if more was entered while we waited
    sent = filled();
    html = await (await ask("form", sent)).text();
  } while (String(sent) !== String(filled()));
  swap(html, ids);
}

async function analyse() {
  const asked = edits;
  swap(await (await ask("analysis", filled())).text(), ["tools", "report"]);
  byId("result").classList.toggle("stale", edits !== asked);
}

async function load(file, how = {}) {
  if (file.size > Number(document.body.dataset.mostBytes)) throw { error: texts().tooLarge };
  const content = await file.arrayBuffer().catch(() => {
    throw { error: texts().unreadable };
  });
  await ask("table", content, { name: file.name, ...how });
  const isFirst = !table;
  table = new File([content], file.name);
  await refresh(["source", "choices", "preview", "report"]);
  if (isFirst) byId("truth").focus();
}

async function reload(menu) {
  // Each sheet has its own header and hidden rows.
  const menus = all(menu.id === "sheet" ? "#sheet, #encoding" : "#source select");
  try {
    await load(table, Object.fromEntries(menus.map(({ id, value }) => [id, value])));
  } catch (failure) { // the menu goes back to what is really open
    for (const option of menu.options) option.selected = option.defaultSelected;
    throw { ...failure, about: menu.id };
  }
}

async function download(format) {
  await analyse(); // so that the files always match the form
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await ask(`download/${format}`)).blob());
  link.download = `${table.name.replace(/\.\w+$/, "")}-roc.${format}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

const open = (file) => run("reading", "source", () => load(file));

const buttons = {
  choose: () => byId("file").click(),
  demo: () => run("reading", "source", async () => {
    await load(new File([await (await ask("demo")).blob()], "rocwise-demo.csv"));
  }),
  language: (button) => run("analysing", "source", async () => {
    lang = button.value;
    history.replaceState(null, "", `?lang=${lang}`);
    await refresh(["top", "source", "choices", "go", "preview"]);
    if (hasReport()) await analyse();
  }),
  async quit() {
    if (table && !confirm(texts().confirmQuit)) return;
    await Promise.allSettled([ask("quit", "")]);
    const note = Object.assign(document.createElement("p"), { className: "stopped", role: "alert" });
    note.textContent = texts().stopped;
    document.body.replaceChildren(note);
  },
};

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button[type=button]");
  if (button?.matches("[data-download]")) run("writing", "tools", () => download(button.id));
  else if (button) buttons[button.id](button);
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (document.activeElement.closest("#look")) return; // its change has asked already
  run("analysing", "go", async () => {
    await analyse();
    byId("cells").open = false;
    byId("report-heading").focus();
  });
});

form.addEventListener("change", ({ target }) => {
  if (target.id === "file") {
    if (target.files.length) open(target.files[0]);
    target.value = ""; // so that the same file, corrected, can be chosen again
  } else if (target.matches("#source select")) run("reading", "source", () => reload(target));
  else if (target.closest("#look")) run("analysing", "tools", analyse);
  else if (target.closest("#choices")) choose(target);
});

function choose(control) {
  if (control.id === "all") for (const box of all("[name=scores]")) box.checked = control.checked;
  if (control.name.startsWith("direction:")) control.closest("tr").querySelector("input").checked = true;
  edits += 1;
  byId("result").classList.add("stale");
  summarise();
  if (control.closest("[data-refresh]")) run("reading", "go", () => refresh(["choices"]));
}

document.addEventListener("paste", (event) => {
  const cells = event.clipboardData.getData("text/plain");
  // Once a table is open, only cells from a spreadsheet replace it, and not from within a box.
  if (table && (!cells.includes("\t") || event.target.matches("input:not([type])"))) return;
  event.preventDefault();
  open(new File([cells], "pasted.txt"));
});

document.addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dragging");
  if (event.dataTransfer.files.length) open(event.dataTransfer.files[0]);
});

addEventListener("pagehide", () => navigator.sendBeacon(address("close")));
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
