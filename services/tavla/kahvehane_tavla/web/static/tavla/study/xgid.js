// eXtreme Gammon's id of a position, which is also what an analysis's link holds.
// Capital letters are seat 0's checkers. Turkish tavla is written as a game whose cube cannot pass 1.

import { withBase } from "../../common/base-path.js";
import { t } from "../../common/words.js";
import { doubledNote } from "./situation.js";

const XGID =
  /^(?:XGID=)?([-a-p][-a-pA-P]{24}[-A-P]):(\d+):(-1|0|1):(-1|1):(00|[1-6]{2}|D):(\d{1,9}):(\d{1,9}):([0-3]):(\d{1,9}):(\d{1,2})$/;
/** By XG's number for a player. @type {Record<string, number | null>} */
const SEATS = { 1: 0, "-1": 1, 0: null };
/** Outside a match, the field for the Crawford game has these bits instead. */
const JACOBY = 1;
const BEAVERS = 2;
/** As a power of 2. It is XG's usual one, which no game reaches. */
const NO_CUBE_LIMIT = 10;

/** @param {string} text @returns {Identified | null} */
export function fromXgid(text) {
  const found = text.match(XGID);
  if (!found) return null;
  const [, letters, power, owner, turn, dice, ...numbers] = found;
  const [first, second, flags, length, limit] = numbers.map(Number);
  if (length && flags > 1) return null;
  /** @param {string} letter @param {string} one the letter for one checker */
  const count = (letter, one) => {
    const n = letter.charCodeAt(0) - one.charCodeAt(0) + 1;
    return n >= 1 && n <= 16 ? n : 0;
  };
  const points = [...letters];
  const cube = 2 ** Number(power);
  // Some programs write a limit of 0 for none, so any other sign of a cube counts for more.
  const hasCube = limit > 0 || cube > 1 || owner !== "0" || dice === "D" || flags > 0;
  const isLimited = limit > 0 && limit < NO_CUBE_LIMIT && (!length || 2 ** limit < length);
  const notes = [];
  if (!hasCube) notes.push(t("The id allows no doubling, so it is read as Turkish tavla."));
  if (isLimited) notes.push(t("The id limits the cube to {n}. The analysis sets no limit.", { n: 2 ** limit }));
  if (dice === "D") notes.push(doubledNote());
  return {
    sides: [
      points.slice(1).map((letter) => count(letter, "A")),
      points
        .slice(0, 25)
        .reverse()
        .map((letter) => count(letter, "a")),
    ],
    mover: Number(SEATS[turn]),
    dice: /^[1-6]/.test(dice) ? [...dice].map(Number) : null,
    length,
    score: [first, second],
    cube: hasCube ? cube : undefined,
    owner: SEATS[owner],
    crawford: !!length && flags === 1,
    jacoby: !length && !!(flags & JACOBY),
    beavers: !length && !!(flags & BEAVERS),
    notes,
  };
}

/** @param {Situation} situation */
export function toXgid({
  sides: [own, other],
  mover,
  dice,
  length,
  score,
  cube,
  owner = null,
  crawford,
  jacoby,
  beavers,
}) {
  /** @param {number} count @param {string} one */
  const letter = (count, one) => String.fromCharCode(one.charCodeAt(0) + count - 1);
  const letters = Array.from({ length: 26 }, (_, point) => {
    if (own[point - 1]) return letter(own[point - 1], "A");
    return other[24 - point] ? letter(other[24 - point], "a") : "-";
  });
  const player = (/** @type {number | null} */ seat) => (seat === null ? 0 : 1 - 2 * seat);
  const cubeFields = [Math.log2(cube ?? 1), player(owner)];
  const flags = length ? Number(!!crawford) : (jacoby ? JACOBY : 0) | (beavers ? BEAVERS : 0);
  const matchFields = [...score, flags, length, cube ? NO_CUBE_LIMIT : 0];
  return `XGID=${[letters.join(""), ...cubeFields, player(mover), dice?.join("") ?? "00", ...matchFields].join(":")}`;
}

/** @param {Situation} situation */
export const analysisLink = (situation) => withBase(`/tavla/analysis#${toXgid(situation)}`);
