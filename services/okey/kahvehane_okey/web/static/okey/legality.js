// Which events the rules of okey allow, and the result that they lead to. The twin of the referee's `decide`.
// Whether each tile was really dealt to its player is for evidence.js.

import { followSight, isDoubledByColour, mayShow, newFelt, SEATS, sideOf } from "./sight.js";
import { inGroups, inPairs } from "./solver.js";
import { okeyOf } from "./tiles.js";

const TURNS_A_HAND = 400;
const EVERY_SEAT = [...Array(SEATS).keys()];

/** @type {Rules<Felt, OkeyEvent>} */
export const OKEY_RULES = {
  start: (setup) => newFelt(setup.options),
  follow: (felt, event) => followSight({ felt, seat: null, rack: [] }, event).felt,

  allows(felt, event, table) {
    if (feltOutcome(felt)) return false;
    const spent = felt.pile === 0 || felt.discards.flat().length >= TURNS_A_HAND;
    if (spent && felt.mover !== null && !felt.drawn) return event.type === "hand_drawn";
    switch (event.type) {
      case "cleared":
        return felt.hand < 0 || !!felt.result;
      case "first_chosen":
      case "piled":
      case "dealt":
      case "indicator_turned":
        return !felt.indicator;
      case "received":
      case "drew":
      case "took":
        return felt.mover === event.seat && !felt.drawn;
      case "discarded":
        return felt.mover === event.seat && felt.drawn;
      case "showed":
        return felt.scores.length > 0 && felt.shown === null && mayShow(felt, event.seat);
      case "finished":
        return felt.mover === event.seat && felt.drawn && isFinish(felt, event);
      case "gave_up":
        return !!table.setup.practice && !table.seats[event.seat].computer;
      default:
        return false;
    }
  },

  outcome: feltOutcome,
};

/** @param {Felt} felt @param {Finish} finish */
function isFinish(felt, { groups, tile, pairs, cost }) {
  const { indicator } = felt;
  if (!indicator) return false;
  const tiles = groups.flat();
  const laidOut = pairs ? inPairs(indicator, tiles) : inGroups(indicator, tiles);
  const due = 2 * (pairs ? 2 : 1) * (tile === okeyOf(indicator) ? 2 : 1) * (isDoubledByColour(felt) ? 2 : 1);
  return tiles.length === 14 && laidOut.flat().length === 14 && cost === due;
}

/** @param {Felt} felt @returns {Outcome | null} */
function feltOutcome({ gave_up, result, scores, partners }) {
  if (gave_up) return forfeit(gave_up, partners, scores);
  if (!result || (scores.length && Math.min(...scores) > 0)) return null;
  const winners = result.type === "finished" ? sideOf(result.seat, partners) : [];
  const merits = scores.length ? scores : EVERY_SEAT.map((seat) => Number(winners.includes(seat)));
  return { reason: "played", ranks: ranksBy(merits), scores, feats: [] };
}

/** @param {NonNullable<OpenFelt["gave_up"]>} gaveUp @param {boolean} partners @param {number[]} scores @returns {Outcome} */
export function forfeit({ seat: loser, reason }, partners, scores) {
  const merits = EVERY_SEAT.map((seat) => Number(!sideOf(loser, partners).includes(seat)));
  return { reason, ranks: ranksBy(merits), scores, feats: [] };
}

/** @param {number[]} merits */
export const ranksBy = (merits) => merits.map((own) => 1 + merits.filter((other) => other > own).length);
