// The verifier as a saved file: it reads a record, and a player's notes if given, from disk.

import { byId, element, inputById } from "../common/dom.js";
import { t } from "../common/words.js";
import { report } from "./report.js";
import { verify } from "./verify.js";

/** Undefined if no file is chosen, and null if it is not JSON. @param {string} id */
async function chosen(id) {
  const file = inputById(id).files?.[0];
  return file && new Response(file).json().catch(() => null);
}

/** A record has no names. @param {TableRecord | null} record */
function seatNames(record) {
  const seats = Array.isArray(record?.seats) ? record.seats : [];
  return seats.length > 2 ? seats.map((_, seat) => t("Seat {n}", { n: seat + 1 })) : [t("White"), t("Black")];
}

/** @type {string[]} */
const SITE_KEYS = JSON.parse(byId("site-keys").textContent ?? "");
let latest = 0;

async function checkFiles() {
  const run = ++latest;
  byId("report").replaceChildren();
  const [record, notes, keys] = await Promise.all([chosen("record"), chosen("notes"), chosen("keys")]);
  if (run !== latest) return;
  const notesFit = Array.isArray(notes?.computers) && Array.isArray(notes.shown) && notes.shown.every(Array.isArray);
  if (notes !== undefined && !notesFit) {
    byId("report").append(element("p", "verdict", t("The second file is not a browser's notes.")));
  } else if (keys !== undefined && !Array.isArray(keys?.keys)) {
    byId("report").append(element("p", "verdict", t("The third file is not a list of the site's keys.")));
  } else if (record !== undefined) {
    const verdict = verify(record, notes ?? null, [...SITE_KEYS, ...(keys?.keys ?? [])]);
    byId("report").append(...report(verdict, record, seatNames(record)));
  }
}

for (const input of document.querySelectorAll("input")) {
  input.onchange = input.oncancel = checkFiles;
  // Choosing the same file again counts as no change, though it may have been edited since. So it is let go first.
  input.onclick = input.ondragenter = () => {
    input.value = "";
    checkFiles();
  };
}
