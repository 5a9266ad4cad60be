// How each event changes a match with the cube. The twin of the referee's `evolve`.

import { followMatch, newMatch, TAVLA } from "../tavla/match.js";

const UNTOUCHED = { cube: 1, owner: null, crawford: false, choice: null, offered: 1 };

/** @param {Match} match @param {EventAt<"backgammon">} event @returns {Match} */
function follow(match, event) {
  const next = followMatch(match, event);
  switch (event.type) {
    case "roll_chosen":
      return { ...match, choice: "rolled" };
    case "doubled":
      return { ...match, choice: "doubled", offer: null };
    case "double_taken":
      return { ...match, choice: "taken", cube: 2 * (match.cube ?? 1), owner: event.seat };
    case "resignation_offered":
      return { ...next, offered: event.multiple };
    case "game_began":
      return { ...next, ...UNTOUCHED, crawford: crawfordIsNext(match) };
    case "double_dropped":
    case "played":
    case "game_won":
    case "forfeited":
      return { ...next, choice: null };
    default:
      return next;
  }
}

/** @param {Match} match */
const crawfordIsNext = ({ won, score, length }) =>
  !!won && score[won.seat] === length - 1 && score[1 - won.seat] < length - 1;

/** @type {Ruleset} */
export const BACKGAMMON = {
  events: [...TAVLA.events, "roll_chosen", "doubled", "double_taken", "double_dropped"],
  start: (length) => ({ ...newMatch(length), ...UNTOUCHED }),
  follow,
};

/** @param {Pick<Match, "length" | "score" | "cube" | "owner" | "crawford">} match @param {number} seat */
export function mayDouble({ length, score, cube, owner, crawford }, seat) {
  if (!cube || crawford || owner === 1 - seat) return false;
  return !length || score[seat] + cube < length;
}

/** The mover must say whether to double or to roll. @param {Match} match */
export const awaitsChoice = (match) =>
  match.mover !== null && !match.dice && !match.choice && mayDouble(match, match.mover);

/** The mover has doubled. @param {Match} match */
export const awaitsAnswer = (match) => match.choice === "doubled";
