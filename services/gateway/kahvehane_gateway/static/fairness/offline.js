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

document.addEventListener("change", async () => {
  const [record, notes] = await Promise.all([chosen("record"), chosen("notes")]);
  const notesFit = Array.isArray(notes?.computers) && Array.isArray(notes.shown) && notes.shown.every(Array.isArray);
  if (notes !== undefined && !notesFit) {
    byId("report").replaceChildren(element("p", "verdict", t("The second file is not a browser's notes.")));
  } else if (record !== undefined) {
    byId("report").replaceChildren(...report(await verify(record, notes ?? null), record));
  }
});
