// eXtreme Gammon's id of a position, which is also what an analysis's link holds.
// Capital letters are seat 0's checkers. Turkish tavla is written as a game whose cube cannot pass 1.

import { withBase } from "../../common/base-path.js";

const XGID =
  /^(?:XGID=)?([-a-pA-P]{26}):(\d+):(-1|0|1):(-1|1):(\d\d|[DBR]):(\d{1,9}):(\d{1,9}):(\d):(\d{1,9})(?::(\d+))?$/;
/** By XG's number for a player. @type {Record<string, number | null>} */
const SEATS = { 1: 0, "-1": 1, 0: null };

/** @param {string} text @returns {Situation | null} */
export function fromXgid(text) {
  const found = text.match(XGID);
  if (!found) return null;
  const [, letters, cube, owner, turn, dice, ...numbers] = found;
  const [first, second, crawford, length, highestCube] = numbers.map(Number);
  /** @param {string} letter @param {string} one the letter for one checker */
  const count = (letter, one) => {
    const n = letter.charCodeAt(0) - one.charCodeAt(0) + 1;
    return n >= 1 && n <= 16 ? n : 0;
  };
  const points = [...letters];
  const hasCube = highestCube !== 0;
  return {
    sides: [
      points.slice(1).map((letter) => count(letter, "A")),
      points
        .slice(0, 25)
        .reverse()
        .map((letter) => count(letter, "a")),
    ],
    mover: Number(SEATS[turn]),
    dice: /^[1-9]\d$/.test(dice) ? [...dice].map(Number) : null,
    length,
    score: length ? [first, second] : [0, 0],
    cube: hasCube ? 2 ** Number(cube) : undefined,
    owner: hasCube ? SEATS[owner] : null,
    crawford: hasCube && crawford === 1 && [first, second].includes(length - 1),
  };
}

/** @param {Situation} situation */
export function toXgid({ sides: [own, other], mover, dice, length, score, cube, owner = null, crawford }) {
  /** @param {number} count @param {string} one */
  const letter = (count, one) => String.fromCharCode(one.charCodeAt(0) + count - 1);
  const letters = Array.from({ length: 26 }, (_, point) => {
    if (own[point - 1]) return letter(own[point - 1], "A");
    return other[24 - point] ? letter(other[24 - point], "a") : "-";
  });
  const player = (/** @type {number | null} */ seat) => (seat === null ? 0 : 1 - 2 * seat);
  const cubeFields = [Math.log2(cube ?? 1), player(owner)];
  const matchFields = [...(length ? score : [0, 0]), Number(!!crawford), length, cube ? 10 : 0];
  return `XGID=${[letters.join(""), ...cubeFields, player(mover), dice?.join("") ?? "00", ...matchFields].join(":")}`;
}

/** @param {Situation} situation */
export const analysisLink = (situation) => withBase(`/tavla/analysis#${toXgid(situation)}`);
