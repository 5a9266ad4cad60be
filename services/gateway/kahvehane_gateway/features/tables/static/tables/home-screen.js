// After a first match, the site offers once to be put on the home screen.

import { byId } from "../common/dom.js";
import { localStore } from "../common/storage.js";

const OFFERED = "offered-home-screen";

/** @param {import("../common/table-client.js").TableClient} client */
export function offerHomeScreen(client) {
  /** What Chromium gives a page that can be installed. @type {any} */
  let installation = null;
  const isSafariOnAPhone = /** @type {any} */ (navigator).standalone === false && navigator.maxTouchPoints > 0;

  function offer() {
    const hasPlayed = client.seat !== null && !!client.table?.outcome?.ranks.length;
    if (!hasPlayed || !(installation || isSafariOnAPhone) || localStore.getItem(OFFERED)) return;
    localStore.setItem(OFFERED, "yes");
    byId(installation ? "install" : "install-by-hand").hidden = false;
  }

  addEventListener("beforeinstallprompt", (event) => {
    event.preventDefault();
    installation = event;
    offer();
  });
  byId("install").onclick = () => {
    byId("install").hidden = true;
    installation.prompt();
  };
  client.watch(offer);
}
