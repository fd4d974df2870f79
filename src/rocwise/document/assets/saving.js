
// Saving a figure as PNG or SVG, and copying a table so that it pastes as cells.
const PIXELS_PER_POINT = 300 / 72;

function download(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// The figure as it is shown, less the slider's dot and the curves that were hidden.
function standalone(svg) {
  const copy = svg.cloneNode(true), { width, height } = svg.viewBox.baseVal;
  copy.querySelectorAll(".dot, .reach, .off").forEach((piece) => piece.remove());
  copy.setAttribute("width", `${width}pt`);
  copy.setAttribute("height", `${height}pt`);
  return new XMLSerializer().serializeToString(copy);
}

async function save(button) {
  const svg = button.closest("figure").querySelector(".drawing svg"), name = button.dataset.save;
  const markup = standalone(svg);
  if (name.endsWith(".svg")) return download(new Blob([markup], { type: "image/svg+xml" }), name);
  const image = new Image(), canvas = document.createElement("canvas");
  image.src = `data:image/svg+xml,${encodeURIComponent(markup)}`;
  await image.decode();
  canvas.width = Math.round(svg.viewBox.baseVal.width * PIXELS_PER_POINT);
  canvas.height = Math.round(svg.viewBox.baseVal.height * PIXELS_PER_POINT);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => download(blob, name));
}

// A spreadsheet would run a name such as =1+1, or read the grade 1-2 as a date.
function asCells(table) {
  const isNumber = (text) => /^-?[\d,]*\.?\d+%?$/.test(text);
  const rows = [...table.rows].map((row) => [...row.cells].map((cell) => cell.textContent.replace(/\s+/g, " ").trim()));
  const copy = document.createElement("table");
  for (const texts of rows) {
    const row = copy.insertRow();
    for (const text of texts) {
      const cell = Object.assign(row.insertCell(), { textContent: text });
      if (isNumber(text)) continue;
      cell.setAttribute("style", 'mso-number-format:"\\@"'); // Excel and WPS
      cell.setAttribute("sdnum", "1033;0;@"); // LibreOffice
    }
  }
  const guarded = (text) => (/^[=+\-@"]/.test(text) && !/^-[\d.%]+( \([^=]*\))?$/.test(text) ? `'${text}` : text);
  return { "text/html": copy.outerHTML, "text/plain": rows.map((texts) => texts.map(guarded).join("\t")).join("\n") };
}

// The newer clipboard interface is refused in a sandboxed frame, such as a notebook's.
function copyTable(button) {
  const table = document.getElementById(button.dataset.copy).querySelector("table"), label = button.textContent;
  const fill = (event) => {
    for (const [type, content] of Object.entries(asCells(table))) event.clipboardData.setData(type, content);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!copied || label === button.dataset.done) return;
  button.textContent = button.dataset.done;
  setTimeout(() => (button.textContent = label), 1500);
}

for (const button of document.querySelectorAll(".actions button")) {
  button.addEventListener("click", () => (button.dataset.save ? save(button) : copyTable(button)));
  button.parentNode.hidden = false;
}
// Say so when part of a table or a figure lies beyond the edge.
const overflow = new ResizeObserver((entries) => {
  for (const { target } of entries) target.nextElementSibling.hidden = target.scrollWidth <= target.clientWidth + 1;
});
document.querySelectorAll(".scroll").forEach((region) => overflow.observe(region));
