// When each lesson of a first game of 101 is due. Their words are in guide.html.

import { basicLessons } from "../okey/lessons.js";
import { placeToSwap } from "./melds.js";

/** With a pile this small the player has about two turns left, so what has not come up is taught anyway. */
const LATE_PILE = 8;

/** @param {{hand: import("./hand.js").Hand101}} page @param {import("../common/table-client.js").TableClient} client @returns {Lesson[]} */
export function lessonsFor({ hand }, client) {
  const mayLay = () => hand.step === "discard";
  const holdsPlayable = () => mayLay() && !!document.querySelector(".slot.playable");
  const isLate = () => mayLay() && hand.sight.felt.pile <= LATE_PILE;
  const isOpen = () => mayLay() && hand.hasOpened;
  const maySwap = () => {
    const { felt, rack } = hand.sight;
    return isOpen() && rack.some((tile) => felt.melds.some((meld) => placeToSwap(meld, tile, hand.okey) >= 0));
  };
  const basics = basicLessons(hand);
  return [
    ...basics.slice(0, -1),
    { name: "open", when: () => mayLay() && !hand.hasOpened && hand.ready.length > 0, about: "#lay" },
    { name: "swap", when: () => maySwap() || isLate(), about: ".meld .tile.wild" },
    {
      name: "lay_off",
      when: () => hand.hasOpened && holdsPlayable(),
      until: () => !holdsPlayable(),
      about: "#lay-off",
    },
    { name: "lay_more", when: () => isOpen() || isLate(), about: "#lay" },
    { name: "finish", when: () => isOpen() || isLate() },
    { name: "playable", when: () => !hand.hasOpened && holdsPlayable(), about: ".slot.playable .tile" },
    ...basics.slice(-1), // a discard ends the turn, so it is taught last
    { name: "end", when: () => !!client.table.outcome },
  ];
}
