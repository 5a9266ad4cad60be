// By custom, the loser of a match has the board tucked under their arm.

import { withBase } from "../common/base-path.js";
import { byId, element } from "../common/dom.js";
import { prefers } from "../common/preferences.js";
import { sound } from "../common/sound.js";
import { t } from "../common/words.js";
import { avatarAt, isHeard, picture } from "../tables/faces.js";

/** @param {import("../common/table-client.js").TableClient} client */
export function drawLoser(client) {
  const { table, placings } = client;
  const place = /** @type {HTMLElement} */ (byId("ended").querySelector(".result"));
  const loser = placings?.findIndex((each) => each.verdict === "lost") ?? -1;
  const wasBeaten = loser >= 0 && ["played", "resigned"].includes(table.outcome?.reason ?? "");
  const isWanted = wasBeaten && prefers("faces") && table.seats.every(({ player }) => isHeard(client, player));
  if (!isWanted) return place.replaceChildren();
  if (place.firstChild) return;
  const words =
    loser === client.seat
      ? t("The board goes under your arm.")
      : t("{name} leaves with the board under their arm.", { name: `\u2068${client.nameOf(loser)}\u2069` });
  const drawing = element(
    "div",
    "",
    element("i", "coat"),
    picture("avatar", avatarAt(client, loser)),
    picture("folded", withBase("/static/tavla/folded.svg")),
    element("i", "arm"),
  );
  place.append(element("figure", "loser", drawing, element("figcaption", "", words)));
  sound("shut");
}
