// "Zarları doğrula", and "Dağıtımı doğrula".

import { call } from "../common/api.js";
import { byId, dialogById, element } from "../common/dom.js";
import { Refused } from "../common/refusals.js";
import { t } from "../common/words.js";
import { notesOn } from "./notes.js";

/** @param {string} table @param {string[]} names by seat */
export async function openVerifier(table, names) {
  const output = byId("report");
  output.replaceChildren(element("p", "basis", t("Checking…")));
  dialogById("verifier").showModal();
  const notes = await notesOn(table).catch(() => null); // a browser that stores nothing has none
  const save = /** @type {HTMLAnchorElement} */ (byId("save-notes"));
  save.hidden = !notes;
  save.href = `data:application/json,${encodeURIComponent(JSON.stringify(notes))}`;
  try {
    const [record, { keys }] = await Promise.all([
      call("GET", `/api/tables/${table}/record`),
      call("GET", "/api/keys"),
    ]);
    // Loaded only now, since the cryptography is as large as the rest of the page.
    const [{ verify }, { report }] = await Promise.all([
      import("./verify.js"),
      import("./report.js"),
      import(`../${table.split("-")[1]}/verifier.js`),
    ]);
    output.replaceChildren(...report(verify(record, notes, keys), record, names));
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    output.replaceChildren(element("p", "verdict", error.message));
  }
}
