// A replay and a review number their steps differently, so a link between them names a decision.
// "play-7" is the match's seventh play. "cube-7" is the choice to double or roll before it, and "answer-7" the reply.

/** @typedef {"cube" | "answer" | "play"} Decision */

const PLACE = /^#(?:cube|answer|play)-([1-9]\d*)/;

export class Places {
  /** @type {string[][]} */
  #names;

  /** @param {Decision[][]} decisions those in each step, in their order */
  constructor(decisions) {
    let plays = 0;
    this.#names = decisions.map((kinds) => kinds.map((kind) => `#${kind}-${kind === "play" ? ++plays : plays + 1}`));
  }

  /** Of a step's last decision, or of the latest before it. @param {number} step */
  hashOf(step) {
    return this.#names.findLast((names, n) => n <= step && names.length)?.at(-1) ?? "#play-1";
  }

  /** Null if the hash names no decision. One that is missing here gives the play before it. @param {string} hash */
  stepAt(hash) {
    const [place, number] = hash.match(PLACE) ?? [];
    if (!place) return null;
    const steps = [place, `#play-${Number(number) - 1}`].map((name) =>
      this.#names.findIndex((each) => each.includes(name)),
    );
    return steps.find((step) => step >= 0) ?? 0;
  }
}
