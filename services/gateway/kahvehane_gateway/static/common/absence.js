// Taking one's seat back from the computer. Opening the page, or touching it, is coming back.

import { byId } from "./dom.js";

/** @param {import("./table-client.js").TableClient} client */
export function watchAbsence(client) {
  // When somebody stands up, `latest` loses a seat a moment before `seat` moves down.
  const absent = () => client.seat !== null && !!client.latest.seats[client.seat]?.absent && !client.latest.outcome;
  let asking = false;
  async function comeBack() {
    if (asking || !absent()) return;
    asking = true;
    await client.sendCommand({ type: "return" });
    asking = false;
  }

  let arriving = true;
  client.watch(() => {
    byId("absent").hidden = !absent();
    if (arriving) comeBack();
    arriving = false;
  });
  for (const sign of ["pointerdown", "keydown", "click"]) addEventListener(sign, comeBack);
}
