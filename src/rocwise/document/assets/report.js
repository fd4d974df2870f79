"use strict";
// Each curve lists its points from nobody positive to everybody: `text` is the cut-off, `tp` and
// `fp` the counts there, and `start` the reported one. Figures that share a curve move together.
const { curves, figures, labels } = JSON.parse(document.getElementById("points").textContent);
const tip = Object.assign(document.createElement("div"), { className: "tip", hidden: true });
const REACH = 10; // how near a curve the pointer must be, in the drawing's units

function fixed(value, digits) {
  if (!Number.isFinite(value)) return "–";
  // An exact tie rounds to even, as in the tables.
  const tie = Math.abs(value * 2 ** (digits + 1)) % 2 === 1;
  const scale = 10 ** digits;
  return (tie ? (2 * Math.round((value * scale) / 2)) / scale : value).toFixed(digits);
}

function cells(curve, at) {
  const tp = curve.tp[at], fp = curve.fp[at];
  return { tp, fp, fn: curve.tp.at(-1) - tp, tn: curve.fp.at(-1) - fp };
}

function readings(curve, at) {
  const counts = cells(curve, at), { tp, fp, fn, tn } = counts;
  const percent = (part, rest) => (part + rest ? fixed(100 * (part / (part + rest)), 1) + "%" : "–");
  const shown = {
    threshold: curve.text[at],
    sensitivity: percent(tp, fn),
    specificity: percent(tn, fp),
    ppv: percent(tp, fp),
    npv: percent(tn, fn),
    accuracy: percent(tp + tn, fp + fn),
    youden: fixed(tp / (tp + fn) - fp / (fp + tn), 3),
  };
  if (curve.prevalence !== null) {
    const ill = curve.prevalence / (tp + fn), well = (1 - curve.prevalence) / (fp + tn);
    shown.ppv_restated = percent(tp * ill, fp * well);
    shown.npv_restated = percent(tn * well, fn * ill);
  }
  for (const [key, count] of Object.entries(counts)) {
    shown[key] = fixed(count, Number.isInteger(count) ? 0 : 1).replace(/\B(?=(\d{3})+\b)/g, ",");
  }
  return shown;
}

function place(figure, curve, at) {
  const { tp, fp, fn, tn } = cells(curve, at);
  const { left, top, width, height, x_limits: [x0, x1], y_limits: [y0, y1] } = figure.frame;
  const recall = tp / (tp + fn);
  const [x, y] = figure.precision ? [recall, tp / (tp + fp)] : [fp / (fp + tn), recall];
  return [left + ((x - x0) / (x1 - x0)) * width, top + height - ((y - y0) / (y1 - y0)) * height];
}

// The curve nearest to a position, and its nearest point.
function nearest(figure, { x, y }, visible) {
  let best = { distance: REACH };
  figure.places.forEach((places, group) => {
    for (let at = 1; visible(group) && at < places.length; at++) {
      const [x0, y0] = places[at - 1], dx = places[at][0] - x0, dy = places[at][1] - y0;
      const along = Math.max(0, Math.min(1, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy)));
      const distance = Math.hypot(x0 + along * dx - x, y0 + along * dy - y);
      if (distance < best.distance) best = { distance, group, at: along < 0.5 ? at - 1 : at };
    }
  });
  return best.group === undefined ? null : best;
}

function fade(root, group) {
  for (const piece of root.querySelectorAll("[data-group]")) {
    piece.classList.toggle("faded", group !== undefined && piece.dataset.group !== String(group));
  }
}

// Without a slider, a curve is found by a wide, clear copy of its line.
function highlight(toggles) {
  const root = toggles.closest("figure");
  for (const line of root.querySelectorAll("[data-part=line] > path")) {
    line.parentNode.appendChild(line.cloneNode()).classList.add("reach");
  }
  root.addEventListener("pointerover", ({ target }) => fade(root, target.closest("[data-group]")?.dataset.group));
  root.addEventListener("pointerleave", () => fade(root));
  toggles.hidden = false;
}

function explore(figure) {
  const root = document.getElementById(figure.id);
  const all = (selector) => [...root.querySelectorAll(selector)];
  const [svg] = all(".drawing svg"), [slider] = all("[type=range]");
  const radios = all("[type=radio]"), boxes = all("[type=checkbox]");
  const own = figure.curves.map((index) => curves[index]);
  const chosen = () => radios.findIndex((radio) => radio.checked);
  const dot = svg.appendChild(document.createElementNS(svg.namespaceURI, "circle"));
  const setDot = (values) => Object.entries(values).forEach(([k, v]) => dot.setAttribute(k, v));
  setDot({ class: "dot", r: 4.5, fill: "#fff", "fill-opacity": 0.5, "stroke-width": 1.6 });
  figure.places = own.map((curve) => curve.tp.map((_, at) => place(figure, curve, at)));

  figure.show = () => {
    const group = chosen(), curve = own[group], shown = readings(curve, curve.at);
    const [cx, cy] = figure.places[group][curve.at], drawn = boxes[group].checked && !Number.isNaN(cy);
    setDot(drawn ? { cx, cy, stroke: figure.colors[group], opacity: 1 } : { opacity: 0 });
    slider.max = curve.tp.length - 1;
    slider.value = curve.at;
    slider.setAttribute("aria-valuetext", describe(shown).join(", "));
    for (const cell of all("[data-show]")) cell.textContent = shown[cell.dataset.show];
  };
  const move = (at) => {
    own[chosen()].at = at;
    figures.forEach((each) => each.show());
  };
  const under = (event) => {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    return nearest(figure, point, (group) => boxes[group].checked);
  };
  const hover = (event, found) => {
    fade(root, found?.group);
    tip.hidden = !found;
    if (!found) return;
    const curve = own[found.group];
    tip.textContent = [curve.name, ...describe(readings(curve, found.at), figure.precision)].join("\n");
    tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${event.clientY + 14}px`;
  };

  slider.addEventListener("input", () => move(slider.valueAsNumber));
  all("button")[0].addEventListener("click", () => move(own[chosen()].start));
  all("fieldset")[0].addEventListener("change", figure.show);
  svg.addEventListener("pointermove", (event) => hover(event, under(event)));
  svg.addEventListener("pointerleave", (event) => hover(event, null));
  svg.addEventListener("click", (event) => {
    const found = under(event);
    if (!found) return;
    radios[found.group].checked = true;
    move(found.at);
  });
  all(".explorer")[0].hidden = false;
  figure.show();
}

function describe(shown, precision = false) {
  const keys = ["threshold", "sensitivity", precision ? "ppv" : "specificity"];
  return keys.map((key) => `${labels[key]} ${shown[key]}`);
}

document.body.append(tip);
for (const curve of curves) curve.at = curve.start;
figures.forEach(explore);
document.querySelectorAll(".toggles").forEach(highlight);
for (const box of document.querySelectorAll("figure [type=checkbox]")) {
  const pieces = box.closest("figure").querySelectorAll(`[data-group="${box.value}"]`);
  box.addEventListener("change", () => pieces.forEach((piece) => piece.classList.toggle("off", !box.checked)));
}
const supplement = document.querySelector(".supplement");
addEventListener("beforeprint", () => (supplement.open = true));
// In a frame without an address of its own, a link to a section would load the page around it.
for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", (event) => {
    if (supplement.contains(document.querySelector(link.hash))) supplement.open = true;
    if (location.protocol !== "about:") return;
    event.preventDefault();
    document.querySelector(link.hash).scrollIntoView();
  });
}
