// What each button, key, paste and drop does.
import { PARTS, filled, refresh, restore, summarise, swap } from "./form.js";
import { address, all, ask, byId, cancel, contentOf, form, note, run, save, settings, texts } from "./talk.js";

const PASTED = "pasted.txt";
const SCHEMA = 1; // of a file of choices
const OF_ANY_TABLE = /^(kind|size|font|font_size|legend|dpi|colors(-each)?|[a-z]+-model)$/;

let table; // kept so that another sheet or encoding can be tried
let saved; // choices from a file, for the next table too unless they are changed or used first
let edits = 0; // changes to the choices, counted to tell whether the report has them all

const hasReport = () => Boolean(byId("report").dataset.key);
const stem = () => (table && byId("choose") ? table.name.replace(/\.\w+$/, "") : form.elements.kind.value);
const reading = (menus = "#source select") => Object.fromEntries(all(menus).map(({ id, value }) => [id, value]));

async function analyse() {
  const asked = edits;
  swap(await (await ask("analysis", filled())).text(), ["study", "tools", "report"]);
  saved = undefined;
  byId("result").classList.toggle("stale", edits !== asked);
  await refresh(["look"]); // it has a box for each fitted curve
}

// Send a table, and give the server's word on how like the last one it is.
async function send(file, how = {}) {
  const content = await contentOf(file);
  const likeness = await (await ask("table", content, { name: file.name, ...how })).text();
  table = new File([content], file.name);
  return likeness;
}

const sendAsSaved = (file) => send(file, saved.reading).catch(() => send(file));

async function load(file, how) {
  const likeness = await (saved ? sendAsSaved(file) : send(file, how));
  const isKept = ([name]) => {
    if (how || likeness === "first" || likeness === "corrected") return true;
    return likeness === "alike" ? name !== "title" : OF_ANY_TABLE.test(name);
  };
  await restore(saved?.entries ?? [...filled()].filter(isKept));
  showCell(document.querySelector("mark"));
  if (!how && likeness !== "corrected") byId("choices").querySelector("#truth, select, button, [type=checkbox]")?.focus();
}

function showCell(cell) {
  const frame = cell?.closest(".scroll");
  if (frame) frame.scrollLeft = cell.closest("td").offsetLeft - frame.clientWidth / 2;
}

async function reload(menu) {
  saved = undefined;
  try { // each sheet has its own header and hidden rows
    await load(table, reading(menu.id === "sheet" ? "#sheet, #encoding" : undefined));
  } catch (failure) { // the menu goes back to what is really open
    for (const option of menu.options) option.selected = option.defaultSelected;
    throw { ...failure, about: menu.id };
  }
}

async function openChoices(file) {
  const found = await file.text().then(JSON.parse).catch(() => null);
  const isPair = (entry) => Array.isArray(entry) && entry.length === 2 && entry.every((text) => typeof text === "string");
  if (found?.kind === "choices" && found.schema > SCHEMA) throw { error: texts().newerChoices };
  if (found?.kind !== "choices" || !found.entries?.every?.(isPair)) throw { error: texts().notChoices };
  saved = found;
  if (table) await sendAsSaved(table);
  await restore(saved.entries);
  byId("result").classList.add("stale");
  if (byId("paste")) byId("source").firstElementChild.after(note(texts().choicesWaiting, "note", "status"));
}

// The form names a field's files in hidden inputs; the server holds their contents.
async function attach(key, files) {
  for (const [at, file] of files.entries()) {
    await ask("file", await contentOf(file), { field: key, name: file.name, first: at ? "" : "1" });
  }
  const [first, ...others] = all("input[type=hidden]", byId(key).parentElement);
  for (const input of others) input.remove();
  const names = files.length ? files.map(({ name }) => name) : [""];
  first.replaceWith(...names.map((value) => Object.assign(first.cloneNode(), { value })));
  edited();
  await refresh(["choices"]);
  byId(`${key}-choose`).focus();
}

function open(file) {
  const isChoices = /choices.*\.json$/i.test(file.name);
  run("reading", "source", () => (isChoices ? openChoices(file) : load(file)));
}

function edited() {
  edits += 1;
  saved = undefined;
  byId("result").classList.add("stale");
  summarise();
}

const buttons = {
  cancel,
  choose: () => byId("file").click(),
  "use-cells": () => open(new File([byId("paste").value], PASTED)),
  "open-choices": () => byId("choices-file").click(),
  "save-choices": () => run("writing", "source", async () => {
    const choices = { kind: "choices", schema: SCHEMA, reading: reading(), entries: [...filled()] };
    save(new Blob([JSON.stringify(choices, null, 1)]), `${stem()}-choices.json`);
  }),
  demo: () => run("reading", "source", async () => {
    await load(new File([await (await ask("demo")).blob()], "rocwise-demo.csv"));
  }),
  language: (button) => run("analysing", "source", async () => {
    settings.lang = button.value;
    history.replaceState(null, "", `?lang=${settings.lang}`);
    await refresh(["top", "go", ...PARTS]);
    if (hasReport()) await analyse();
  }),
  async quit() {
    if ((table || hasReport()) && !confirm(texts().confirmQuit)) return;
    removeEventListener("beforeunload", askBeforeLeaving);
    await Promise.allSettled([ask("quit", "")]);
    document.body.replaceChildren(note(texts().stopped, "stopped", "alert"));
  },
};

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button[type=button]");
  const key = button?.closest("[data-name]")?.dataset.name;
  if (button?.matches("[data-download]")) {
    run("writing", "tools", async () => {
      await analyse(); // so that the files always match the form
      save(await (await ask(`download/${button.id}`)).blob(), `${stem()}-roc.${button.id}`);
    });
  } else if (button?.matches("[data-attach]")) byId(key).click();
  else if (button?.matches("[data-detach]")) run("reading", "go", () => attach(key, []));
  else if (button?.matches("[data-cell]")) {
    showCell(byId(button.dataset.cell));
    byId(button.dataset.cell).focus();
  } else if (button) buttons[button.id](button);
});

document.addEventListener("keydown", ({ key }) => key === "Escape" && !byId("progress").hidden && cancel());

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!byId("go").offsetParent) return;
  const isRenaming = document.activeElement.closest("#look");
  run("analysing", "go", async () => {
    await analyse();
    byId("cells")?.removeAttribute("open");
    if (!isRenaming) byId("report-heading").focus();
  });
});

document.addEventListener("change", ({ target }) => {
  if (target.type === "file") {
    const files = [...target.files];
    target.value = ""; // so that the same file, corrected, can be chosen again
    if (!files.length) return;
    if (target.id === "file") open(files[0]);
    else if (target.id === "choices-file") run("reading", "source", () => openChoices(files[0]));
    else run("reading", "go", () => attach(target.id, files));
  } else if (target.matches("#source select")) run("reading", "source", () => reload(target));
  else if (target.name === "kind") {
    edited();
    run("reading", "study", () => refresh(PARTS));
  } else if (target.closest("#choices")) choose(target);
});

function choose(control) {
  if (control.id === "all") for (const box of all("[name=scores]")) box.checked = control.checked;
  if (control.name.startsWith("direction:")) control.closest("tr").querySelector("input").checked = true;
  const showsAtOnce = control.closest("#look") && hasReport() && !byId("result").matches(".stale");
  edited();
  if (control.closest("[data-refresh]")) run("reading", "go", () => refresh(["choices"]));
  else if (showsAtOnce) run("analysing", "go", analyse);
}

form.addEventListener("input", ({ target }) => target.matches("#choices input:not([type])") && summarise());

document.addEventListener("paste", (event) => {
  const cells = event.clipboardData.getData("text/plain"), box = byId("paste");
  const isTyping = event.target.matches?.("input:not([type])") || (event.target === box && box.value);
  if (isTyping || !byId("choose") || !/\n./.test(cells)) return;
  // Once a table is open, only cells from a spreadsheet replace it.
  if (!box && !(cells.includes("\t") && confirm(texts().confirmPaste))) return;
  event.preventDefault();
  if (box) box.value = cells; // to be corrected there, if they are refused
  open(new File([cells], PASTED));
});

document.addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dragging");
  const files = [...event.dataTransfer.files], field = event.target.closest?.(".file-field");
  if (files.length && field) run("reading", "go", () => attach(field.dataset.name, files));
  else if (files.length) open(files[0]);
});

function askBeforeLeaving(event) {
  if (table || hasReport()) event.preventDefault();
}

addEventListener("beforeunload", askBeforeLeaving);
addEventListener("pagehide", () => navigator.sendBeacon(address("close")));
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
