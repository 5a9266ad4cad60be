// When each lesson of a first game of tavla is due. Their words are in guide.html.

import { BAR, borneOff } from "./rules.js";

const HOME = [1, 2, 3, 4, 5, 6];

/** @param {import("./page.js").TavlaPage} page @param {import("../common/table-client.js").TableClient} client @returns {Lesson[]} */
export function lessonsFor(page, client) {
  const play = () => page.hand.open;
  const own = () => play()?.position[0] ?? [];
  const isSent = () => !play();
  const isAllHome = () => !!play() && !own().slice(HOME.length, BAR).some(Boolean);
  const endedWithNoneOff = () => !!client.table.outcome && !borneOff(page.match.sides[client.seat ?? 0]);
  return [
    { name: "goal" },
    { name: "way", about: HOME.map((point) => `.point[data-point="${point}"]`).join() },
    { name: "move", when: () => play()?.complete === false, until: () => play()?.complete !== false },
    { name: "confirm", when: () => !!play()?.complete, until: isSent, about: "#confirm" },
    { name: "hit", when: () => own()[BAR - 1] > 0, until: isSent },
    { name: "double", when: () => play()?.dice.length === 4, until: isSent },
    { name: "off", when: isAllHome, until: isSent },
    { name: "points", about: "#advise" },
    { name: "none-off", when: endedWithNoneOff },
    { name: "end", when: () => !!client.table.outcome },
  ];
}
