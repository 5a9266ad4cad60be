// The server writes every figure. This asks for the reader's time zone, and moves the cursor over the charts.

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const slider = /** @type {HTMLInputElement} */ (main.querySelector("#chooser input"));
const table = /** @type {HTMLTableElement} */ (main.querySelector("#all-figures table"));
const rows = [...table.tBodies[0].rows].reverse();
const columns = [...table.rows[0].cells];

function askForOwnZone() {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const address = new URL(location.href);
  if (!zone || zone === main.dataset.zone || zone === address.searchParams.get("zone")) return;
  address.searchParams.set("zone", zone);
  address.searchParams.delete("at");
  if (main.dataset.asked) address.searchParams.set("minute", main.dataset.asked);
  location.replace(address);
}

/** @param {number} place */
function choose(place) {
  const { cells, dataset } = rows[place];
  slider.valueAsNumber = place;
  const spoken = columns.map((column, n) => (n ? `${column.textContent} ` : "") + cells[n].textContent);
  slider.setAttribute("aria-valuetext", spoken.join("; "));
  main.querySelector("#chosen-time")?.replaceChildren(cells[0].textContent ?? "");
  for (const [n, column] of columns.entries()) {
    const shown = main.querySelector(`[data-figure="${column.dataset.name}"]`);
    shown?.replaceChildren(...cells[n].cloneNode(true).childNodes);
  }
  for (const cursor of main.querySelectorAll(".cursor")) {
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, `${(100 * (place + 0.5)) / rows.length}%`);
  }
  const closer = main.querySelector("#closer");
  if (closer instanceof HTMLAnchorElement) {
    const address = new URL(closer.href);
    address.searchParams.set("minute", dataset.minute ?? "");
    closer.href = address.href;
  }
}

/** @param {PointerEvent} event */
function placeAt(event) {
  const { left, width } = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
  return Math.max(0, Math.min(rows.length - 1, Math.floor((rows.length * (event.clientX - left)) / width)));
}

askForOwnZone();
slider.hidden = false;
let kept = slider.valueAsNumber;
choose(kept);
slider.oninput = () => choose((kept = slider.valueAsNumber));

// A mouse that passes over only looks. A press, or a drag, leaves the cursor there.
for (const plot of /** @type {NodeListOf<SVGElement>} */ (main.querySelectorAll(".plot"))) {
  plot.onpointermove = (event) => {
    if (event.buttons) kept = placeAt(event);
    choose(placeAt(event));
  };
  plot.onpointerup = (event) => choose((kept = placeAt(event)));
  plot.onpointerleave = () => choose(kept);
}
