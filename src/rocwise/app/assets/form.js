// The choices. The server words and lays out everything: this swaps in parts of its answer.
import { all, ask, byId, form } from "./talk.js";

export const PARTS = ["study", "source", "choices", "preview"];
const OF_OUTCOME = /^(side:|positive$|classes$)/; // the server carries these over itself

// What was entered, also in controls that are off the page just now, such as another kind's.
let entries = [];

export function filled() {
  const present = new Set([...form.elements].map((control) => control.name));
  const isKept = ([name]) => !present.has(name) && !(byId("truth")?.value && OF_OUTCOME.test(name));
  entries = [...entries.filter(isKept), ...new FormData(form)];
  return new URLSearchParams(entries);
}

export async function refresh(ids) {
  let sent, html;
  do { // again, if more was entered while we waited
    sent = filled();
    html = await (await ask("form", sent)).text();
  } while (String(sent) !== String(filled()));
  swap(html, ids);
}

// Put other entries in place of all that the form holds.
export async function restore(others) {
  const html = await (await ask("form", new URLSearchParams(others))).text();
  entries = [...others];
  swap(html, [...PARTS, "tools", "report"]);
}

export function swap(html, ids) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const focused = document.activeElement, caret = focused.selectionStart;
  for (const id of ids) {
    const old = byId(id), part = fresh.getElementById(id);
    if (!old || !part || (part.dataset.key && part.dataset.key === old.dataset.key)) continue;
    for (const { id } of [old, ...all("details", old)].filter(({ open }) => open)) {
      fresh.getElementById(id)?.setAttribute("open", "");
    }
    old.replaceWith(part);
  }
  document.documentElement.lang = fresh.documentElement.lang;
  summarise();
  if (focused.isConnected) return;
  const isTwin = (control) => control.name === focused.name && control.value === focused.value;
  const summary = focused.matches("summary") && byId(focused.parentElement.id)?.firstElementChild;
  const twin = summary || (byId(focused.id) ?? all("input").find(isTwin));
  twin?.focus();
  if (typeof caret === "number") twin?.setSelectionRange(caret, caret);
}

// Show the fields that other choices call for, and sum up what is folded away.
export function summarise() {
  const boxes = all("[name=scores]"), ticked = boxes.filter((box) => box.checked).map((box) => box.value);
  if (byId("all")) {
    byId("all").checked = ticked.length === boxes.length;
    byId("all").indeterminate = 0 < ticked.length && ticked.length < boxes.length;
  }
  for (const part of all("[data-marker]")) part.hidden = !ticked.includes(part.dataset.marker);
  while (all("[data-needs]").filter(reveal).length); // one field may call for another
  const sent = new FormData(form);
  const used = all("#further [data-name]").filter((field) => sent.get(field.dataset.name));
  byId("in-use")?.replaceChildren(used.map((field) => field.firstElementChild.textContent.trim()).join(" · "));
}

// Show a field if an option that it needs is given, and tell whether that changed it.
function reveal(field) {
  const given = [...new FormData(form)].filter(([, value]) => value);
  const names = given.map(([name, value]) => (name.startsWith("side:") ? value : name));
  const isIdle = !field.dataset.needs.split(" ").some((name) => names.includes(name));
  if (field.hidden === isIdle) return false;
  field.hidden = isIdle;
  for (const control of all("input, select", field)) control.disabled = isIdle;
  return true;
}
