// "Zarları doğrula", and "Dağıtımı doğrula".

import { call } from "../common/api.js";
import { byId, dialogById, element } from "../common/dom.js";
import { Refused } from "../common/refusals.js";
import { t } from "../common/words.js";
import { notesOn } from "./notes.js";
import { report } from "./report.js";
import { verify } from "./verify.js";

/** @param {string} table */
export async function openVerifier(table) {
  const output = byId("report");
  output.replaceChildren(element("p", "basis", t("Checking…")));
  dialogById("verifier").showModal();
  const notes = await notesOn(table);
  const save = /** @type {HTMLAnchorElement} */ (byId("save-notes"));
  save.hidden = !notes;
  save.href = `data:application/json,${encodeURIComponent(JSON.stringify(notes))}`;
  if (!crypto.subtle) {
    const why = t(
      "Browsers allow these checks only on secure (https) pages. Save the three files below, and open the verifier.",
    );
    return output.replaceChildren(element("p", "verdict", why));
  }
  try {
    const record = await call("GET", `/api/tables/${table}/record`);
    output.replaceChildren(...report(await verify(record, notes), record));
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    output.replaceChildren(element("p", "verdict", error.message));
  }
}
