// GNU Backgammon's ids: 14 letters for the position, and perhaps 12 for the match. Its player 1 is seat 0.

import { seenBy } from "../match.js";

const POSITION = /(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{14}(?![A-Za-z0-9+/])/;
const MATCH = /(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{12}(?![A-Za-z0-9+/])/;
const NOBODY = 3;

/** Each byte's lowest bit comes first. @param {string} base64 */
const bitsOf = (base64) =>
  [...atob(base64)].flatMap((byte) => Array.from({ length: 8 }, (_, n) => (byte.charCodeAt(0) >> n) & 1));

/** @param {string} text @returns {Situation | null} */
export function fromGnubgId(text) {
  const [position] = text.match(POSITION) ?? [];
  if (!position) return null;
  // A 1 for each checker, and a 0 after each point. The player who is not on roll comes first.
  const counts = bitsOf(position)
    .join("")
    .split("0")
    .map((ones) => ones.length);
  if (counts.length < 51) return null;
  const sides = [counts.slice(25, 50), counts.slice(0, 25)];
  const [match] = text.match(MATCH) ?? [];
  if (!match) return { sides, mover: 0, dice: null, length: 0, score: [0, 0], cube: 1, owner: null };

  const bits = bitsOf(match);
  /** @param {number} from @param {number} size */
  const field = (from, size) => bits.slice(from, from + size).reduce((sum, bit, n) => sum + bit * 2 ** n, 0);
  const mover = 1 - field(6, 1);
  const length = field(21, 15);
  const score = length ? [field(51, 15), field(36, 15)] : [0, 0];
  return {
    sides: seenBy(sides, mover),
    mover,
    dice: field(15, 3) ? [field(15, 3), field(18, 3)] : null,
    length,
    score,
    cube: 2 ** field(0, 4),
    owner: field(4, 2) === NOBODY ? null : 1 - field(4, 1),
    crawford: field(7, 1) === 1 && score.includes(length - 1),
  };
}
