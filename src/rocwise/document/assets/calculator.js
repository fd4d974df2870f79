
// A calculator adds up an amount for each field, and turns the total into probabilities.
const LINKS = { logit: (x) => 1 / (1 + Math.exp(-x)), cloglog: (x) => -Math.expm1(-Math.exp(x)) };

function amountOf(field, entry) {
  if (entry.value === "" || !entry.validity.valid) return NaN;
  if (field.choices.length) return field.choices[entry.value];
  const x = field.log ? Math.log(entry.valueAsNumber) : entry.valueAsNumber;
  const cubes = field.cubes.map(([knot, weight]) => weight * Math.max(x - knot, 0) ** 3);
  return cubes.reduce((sum, cube) => sum + cube, field.line[0] + field.line[1] * x);
}

function percentage(probability) {
  if (probability < 0.001) return "<0.1%";
  return probability > 0.999 ? ">99.9%" : `${fixed(100 * probability, 1)}%`;
}

function calculate(root) {
  const { fields, readouts } = JSON.parse(root.dataset.formula);
  let total = 0;
  root.querySelectorAll(".field").forEach((row, at) => {
    const field = fields[at], entry = row.querySelector("input, select"), amount = amountOf(field, entry);
    const value = entry.valueAsNumber;
    total += amount;
    row.querySelector("output").textContent = fixed(Math.abs(amount) < 0.05 ? 0 : amount, 1);
    row.querySelector(".warning").hidden = !(field.limits && (value < field.limits[0] || value > field.limits[1]));
  });
  root.querySelector(".total").textContent = fixed(total, 1);
  root.querySelectorAll(".readout").forEach((shown, at) => {
    const { link, intercept, slope } = readouts[at];
    const probability = Number.isFinite(total) ? LINKS[link](intercept + slope * total) : NaN;
    shown.dataset.value = probability;
    shown.textContent = Number.isNaN(probability) ? "–" : percentage(probability);
  });
}

for (const root of document.querySelectorAll(".calculator")) {
  root.addEventListener("input", () => calculate(root));
  root.hidden = false;
  calculate(root);
}
