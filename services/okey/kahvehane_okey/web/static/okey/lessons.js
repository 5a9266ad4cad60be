// When each lesson of a first game of okey is due. Their words are in guide.html.

/** The lessons that both rulesets have. @param {import("./base-hand.js").BaseHand<any>} hand @returns {Lesson[]} */
export function basicLessons(hand) {
  return [
    { name: "goal" },
    { name: "groups" },
    { name: "okey", about: "#indicator .tile, #wild .tile" },
    { name: "sort", until: () => hand.hasSorted, about: "#by-groups" },
    { name: "draw", when: () => hand.step === "draw", until: () => hand.step !== "draw", about: "#pile" },
    { name: "discard", when: () => hand.step === "discard", until: () => hand.step !== "discard", about: "#discard" },
  ];
}

/** @param {{hand: import("./hand.js").Hand}} page @param {import("../common/table-client.js").TableClient} client @returns {Lesson[]} */
export function lessonsFor({ hand }, client) {
  return [
    { name: "finish", when: () => hand.step === "discard" && hand.canFinish, about: "#finish" },
    ...basicLessons(hand),
    { name: "end", when: () => !!client.table.outcome },
  ];
}
