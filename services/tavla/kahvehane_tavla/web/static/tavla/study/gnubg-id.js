// GNU Backgammon's ids: 14 letters for the position, and perhaps 12 for the match. Its player 1 is seat 0.

import { t } from "../../common/words.js";
import { seenBy } from "../match.js";
import { doubledNote } from "./situation.js";

const POSITION = /(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{14}(?![A-Za-z0-9+/])/;
const MATCH = /(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{12}(?![A-Za-z0-9+/])/;
/** What is left of a match id that was cut short, or is too long. */
const BROKEN_MATCH = /[A-Za-z0-9+/]{14}\s*:|match ?id/i;
const NOBODY = 3;
const NO_SUCH_OWNER = 2;
const PLAYING = 1;

/** Each byte's lowest bit comes first. @param {string} base64 */
const bitsOf = (base64) =>
  [...atob(base64)].flatMap((byte) => Array.from({ length: 8 }, (_, n) => (byte.charCodeAt(0) >> n) & 1));

/** @param {string} text @returns {Identified | null} */
export function fromGnubgId(text) {
  const [position] = text.match(POSITION) ?? [];
  if (!position) return null;
  // A 1 for each checker, and a 0 after each point. The player who is not on roll comes first.
  const counts = bitsOf(position)
    .join("")
    .split("0")
    .map((ones) => ones.length);
  if (counts.length < 51 || counts.slice(50).some(Boolean)) return null;
  const sides = [counts.slice(25, 50), counts.slice(0, 25)];
  const [match] = text.match(MATCH) ?? [];
  if (!match) {
    if (BROKEN_MATCH.test(text)) return null;
    const notes = [t("There is no match id, so this is read as a money game before the roll.")];
    return { sides, mover: 0, dice: null, length: 0, score: [0, 0], cube: 1, owner: null, notes };
  }

  const bits = bitsOf(match);
  /** @param {number} from @param {number} size */
  const field = (from, size) => bits.slice(from, from + size).reduce((sum, bit, n) => sum + bit * 2 ** n, 0);
  const mover = 1 - field(6, 1);
  const length = field(21, 15);
  if (field(4, 2) === NO_SUCH_OWNER) return null;
  const notes = [];
  if (field(12, 1)) notes.push(doubledNote());
  if (field(13, 2)) notes.push(t("The id has an offer to resign. The analysis leaves it out."));
  if (field(8, 3) > PLAYING) notes.push(t("The id says that the game is over. It is analysed as if play went on."));
  return {
    sides: seenBy(sides, mover),
    mover,
    dice: field(15, 6) ? [field(15, 3), field(18, 3)] : null,
    length,
    score: [field(51, 15), field(36, 15)],
    cube: 2 ** field(0, 4),
    owner: field(4, 2) === NOBODY ? null : 1 - field(4, 1),
    crawford: field(7, 1) === 1,
    jacoby: !length && !field(66, 1), // the bit says that the rule is off
    notes,
  };
}
