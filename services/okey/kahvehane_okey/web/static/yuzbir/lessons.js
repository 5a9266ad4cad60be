// When each lesson of a first game of 101 is due. Their words are in guide.html.

import { basicLessons } from "../okey/lessons.js";

/** @param {{hand: import("./hand.js").Hand101}} page @param {import("../common/table-client.js").TableClient} client @returns {Lesson[]} */
export function lessonsFor({ hand }, client) {
  const mayLay = () => hand.step === "discard";
  const holdsPlayable = () => mayLay() && !!document.querySelector(".slot.playable");
  const basics = basicLessons(hand);
  return [
    ...basics.slice(0, -1),
    { name: "open", when: () => mayLay() && !hand.hasOpened && hand.ready.length > 0, about: "#lay" },
    {
      name: "lay_off",
      when: () => hand.hasOpened && holdsPlayable(),
      until: () => !holdsPlayable(),
      about: "#lay-off",
    },
    { name: "playable", when: () => !hand.hasOpened && holdsPlayable(), about: ".slot.playable .tile" },
    ...basics.slice(-1), // a discard ends the turn, so it is taught last
    { name: "end", when: () => !!client.table.outcome },
  ];
}
