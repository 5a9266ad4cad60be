// Asking for a rematch, and following the one that has been asked for.

import { showUrgent } from "../news/strip.js";
import { call, onSubmit, ignoreRefusal } from "./api.js";
import { withBase } from "./base-path.js";
import { byId, element } from "./dom.js";
import { sleep } from "./timing.js";
import { t } from "./words.js";

const LOOK_EVERY = 2000;

/** @param {import("./table-client.js").TableClient} client */
export function followRematch(client) {
  onSubmit(byId("again"), async () => {
    const next = await call("POST", `/api/tables/${client.page.table}/rematch`);
    location.assign(withBase(`/t/${next.table.id}`));
  });

  /** @param {Table} next */
  function say(next) {
    const host = next.seats[0].player;
    const link = (/** @type {string} */ words) =>
      Object.assign(element("a", "", words), { href: withBase(`/t/${next.id}`) });
    /** @type {Node | string} */
    let words = "";
    if (next.phase === "waiting" && host !== client.page.me) {
      words = t("{name} wants a rematch.", { name: client.called(host) });
    } else if (next.round) {
      words = link(next.outcome ? t("The rematch has been played.") : t("The rematch is being played."));
    }
    const line = byId("rematch-asked");
    if (line.textContent !== (typeof words === "string" ? words : words.textContent)) line.replaceChildren(words);
  }

  // This table's log has only the offer. What became of it is in the next table's.
  let followed = "";
  client.watch(async () => {
    const id = client.table.rematch?.table;
    if (!id || id === followed) return;
    followed = id;
    document.body.dataset.offers = `/t/${id}`; // so the strip does not repeat it
    showUrgent();
    while (followed === id) {
      const view = await call("GET", `/api/tables/${id}`).catch(ignoreRefusal);
      if (view && followed === id) say(view.table);
      if (view?.table.outcome) return;
      await sleep(LOOK_EVERY);
    }
  });
}
