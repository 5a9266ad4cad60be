// Before melds go on the table for good, the player sees them, and may hold some back.

import { byId, dialogById, element, inputById, setText } from "../common/dom.js";
import { t, tn } from "../common/words.js";
import { drawGroups } from "../okey/tiles.js";
import { pointsOf, worth } from "./melds.js";

/**
 * Resolves to the groups to lay, each with the chosen reading first. None, if the player thought better of it.
 * @param {Arranged[]} groups @param {Tile} okey @param {boolean} hasOpened
 * @param {(melds: Meld[]) => string} whyNot empty for melds that can be laid @returns {Promise<Arranged[]>}
 */
export function preview(groups, okey, hasOpened, whyNot) {
  const dialog = dialogById("preview");
  const rows = groups.map((group) => drawRow(group, okey));
  const chosen = () => rows.flatMap((row) => row.choice());
  const showTotal = () => {
    const melds = chosen().map(({ readings }) => readings[0]);
    const pairs = melds.filter((meld) => meld.kind === "pair").length;
    const parts = [
      pairs < melds.length ? tn("{n} point", "{n} points", pointsOf(melds, okey)) : "",
      pairs ? tn("{n} pair", "{n} pairs", pairs) : "",
    ];
    setText(byId("preview-total"), parts.filter(Boolean).join(" · "));
    const obstacle = whyNot(melds);
    setText(byId("preview-obstacle"), obstacle);
    inputById("preview-yes").disabled = !melds.length || !!obstacle;
  };
  setText(byId("preview-title"), hasOpened ? t("Lay these on the table?") : t("Open with these?"));
  byId("preview-melds").replaceChildren(...rows.map((row) => row.item));
  dialog.onchange = showTotal;
  showTotal();
  dialog.returnValue = "";
  dialog.showModal();
  byId("preview-yes").focus();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes" ? chosen() : [])));
}

/** @param {Arranged} group @param {Tile} okey */
function drawRow({ slots, readings }, okey) {
  const box = Object.assign(element("input"), { type: "checkbox", checked: true });
  const item = element("li", "", element("label", "", box, ...drawGroups([readings[0].tiles], okey)));
  const list = element("select");
  if (readings.length > 1) {
    // Two okeys and one tile are a set or a run.
    const name = (/** @type {Meld} */ meld) => `${meld.kind === "run" ? t("run") : t("set")} ${worth(meld, okey)}`;
    list.append(...readings.map((meld) => element("option", "", name(meld))));
    list.ariaLabel = t("What the okeys stand for");
    item.append(list);
  }
  const choice = () => (box.checked ? [{ slots, readings: [readings[Math.max(0, list.selectedIndex)]] }] : []);
  return { item, choice };
}
