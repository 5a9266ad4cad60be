// Taking one's seat back from the computer. Opening the page, or touching it, is coming back.

import { byId } from "./dom.js";

/** @param {import("./sitting.js").Sitting} sitting */
export function watchAbsence(sitting) {
  const absent = () => sitting.seat !== null && !!sitting.latest.seats[sitting.seat].absent && !sitting.latest.outcome;
  let asking = false;
  async function comeBack() {
    if (asking || !absent()) return;
    asking = true;
    await sitting.order({ type: "return" });
    asking = false;
  }

  let arriving = true;
  sitting.watch(() => {
    byId("absent").hidden = !absent();
    if (arriving) comeBack();
    arriving = false;
  });
  for (const sign of ["pointerdown", "keydown", "click"]) addEventListener(sign, comeBack);
}
