// What a table that has ended gave its players, on the result's sheet.

import { call, ignoreRefusal } from "./api.js";
import { withBase } from "./base-path.js";
import { byId, element } from "./dom.js";
import { sleep } from "./timing.js";
import { t } from "./words.js";

/** @typedef {import("./table-client.js").TableClient} TableClient */
/** @typedef {{player: string, rating: number | null, change: number, cekirdek: number}} Share */

/** @param {TableClient} client */
export function showRewards(client) {
  let asked = false;
  client.watch(async () => {
    const { outcome, setup } = client.table;
    if (asked || !outcome?.ranks.length || setup.practice) return;
    asked = true;
    for (let pause = 250; ; pause = Math.min(2 * pause, 8000)) {
      await sleep(pause); // it is counted a moment after it ends
      const rewards = await call("GET", `/api/tables/${client.page.table}/rewards`).catch(ignoreRefusal);
      if (rewards) return draw(client, rewards);
    }
  });
}

/** @param {TableClient} client @param {{why: string | null, shares: Share[], note: string | null}} rewards */
function draw(client, { why, shares, note }) {
  const { me, people } = client.page;
  /** @type {Record<string, string>} */
  const reasons = {
    computer: t("Not counted: the computer had a seat."),
    guest: t("Not counted: a guest was playing."),
    friendly: t("Not counted: it was a friendly."),
    daily_limit: t("Not counted: you have played each other enough for one day."),
    early_resignation: t("No çekirdek: it was resigned in its first turns."),
    restored: t("Not counted: the table was restored from a backup."),
    annulled: t("Annulled by a moderator: {note}", { note: note ?? "" }),
    draw: t("A draw leaves Elo as it was."),
  };
  const shown = shares.filter(
    (share) => share.rating && (shares.length === 2 || client.seat === null || share.player === me),
  );
  const reason = element("p", "small", (why && reasons[why]) || "");
  if (why === "guest" && client.seat !== null && !people[me ?? ""]?.registered) {
    reason.append(" ", Object.assign(element("a", "", t("Register")), { href: withBase("/account?register") }));
  }
  byId("annulled-title").hidden = why !== "annulled";
  byId("ending-title").hidden = why === "annulled";
  byId("rewards").replaceChildren(...shown.map((share) => line(client, share)), reason);
}

/** @param {TableClient} client @param {Share} share */
function line(client, { player, rating, change, cekirdek }) {
  const name = Object.assign(element("a", "", element("bdi", "", client.called(player))), {
    href: withBase(`/p/${player}`),
  });
  const moved = element("b", change < 0 ? "down" : "up", `${change < 0 ? "−" : "+"}${Math.abs(change)}`);
  return element(
    "p",
    "share",
    name,
    element("span", "", `${rating} `, moved),
    element("span", "", cekirdek ? `+${cekirdek} çekirdek` : ""),
  );
}
