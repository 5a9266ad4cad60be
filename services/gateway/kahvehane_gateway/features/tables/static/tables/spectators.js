// Who watches a private table: a count on the chat's button, and their names in the chat.

import { withBase } from "../common/base-path.js";
import { byId, element, setText } from "../common/dom.js";
import { labelledName } from "../common/seats.js";
import { t, tn } from "../common/words.js";
import { isHeard } from "./faces.js";

/** @typedef {import("../common/table-client.js").TableClient} TableClient */

const MAX_ON_THE_BUTTON = 99;

/** @param {TableClient} client */
export function showSpectators(client) {
  const button = byId("open-chat");
  const label = button.ariaLabel;
  let drawnFor = "";
  client.watch(() => {
    const { players = [], more = 0, strangers = 0 } = (client.seat !== null && client.spectators) || {};
    const state = JSON.stringify([players, more, strangers, players.map(({ id }) => isHeard(client, id))]);
    if (state === drawnFor) return;
    drawnFor = state;
    const count = players.length + more + strangers;
    const words = count ? tn("{n} spectator", "{n} spectators", count) : "";
    byId("watched").hidden = byId("spectators").hidden = !count;
    setText(byId("watched-by"), count > MAX_ON_THE_BUTTON ? `${MAX_ON_THE_BUTTON}+` : String(count));
    setText(byId("spectators-title"), words);
    setText(byId("spectators-spoken"), words);
    button.ariaLabel = count ? `${label}, ${words}` : label;
    button.title = words;
    const rest = [more && t("{n} more", { n: more }), strangers && t("{n} anonymous", { n: strangers })];
    byId("spectator-list").replaceChildren(
      ...players.map((player) => drawPlayer(client, player)),
      ...rest.flatMap((text) => (text ? [element("li", "unnamed", text)] : [])),
    );
  });
}

/** @param {TableClient} client @param {Socket["Spectators"]["players"][number]} player */
function drawPlayer(client, player) {
  const avatar = (isHeard(client, player.id) && player.avatar) || "none";
  const face = Object.assign(element("img"), { src: withBase(`/static/avatars/${avatar}.svg`), alt: "" });
  const link = element("a", "", face, element("bdi", "", labelledName(player)));
  return element(
    "li",
    "",
    Object.assign(link, { href: withBase(`/p/${player.id}`), target: "_blank", title: player.name }),
  );
}
