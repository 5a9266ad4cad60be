// Which events the rules of 101 allow, and the result that they lead to. The twin of the referee's `decide`.

import { canonical } from "../fairness/signature.js";
import { forfeit, ranksBy } from "../okey/legality.js";
import { SEATS } from "../okey/sight.js";
import { isValid, openEnds, placeToSwap, tilesIn } from "./melds.js";
import { discardPenalty, doublingsOf, scoreHand } from "./scoring.js";
import { followSight, hasRoom, isEnoughToOpen, mayLay, newFelt, okeyOn, totalsOn, wayOf } from "./sight.js";

/** @type {Event101["type"][]} */
const DEALING = ["first_chosen", "piled", "dealt", "indicator_turned"];

/**
 * `due` holds the events that the referee must add next. `timedOut` says that a tile went back without its penalty,
 * which only a timeout explains.
 * @typedef {{sights: Sight101[], due: object[], timedOut: boolean}} State
 */

/** @type {Rules<State, Event101>} */
export const YUZBIR_RULES = {
  start: (setup) => ({
    sights: Array.from({ length: SEATS }, (_, seat) => ({ felt: newFelt(setup.options), seat, rack: [] })),
    due: [],
    timedOut: false,
  }),

  follow(before, event) {
    const sights = before.sights.map((sight) => followSight(sight, event));
    const { felt } = before.sights[0];
    const due = before.due.length ? before.due.slice(1) : dueAfter(event, felt, sights);
    const wasSpared = event.type === "tile_returned" && felt.options.put_back_penalty && !event.penalty;
    return { sights, due, timedOut: wasSpared || (before.timedOut && event.type !== "discarded") };
  },

  allows({ sights, due, timedOut }, event, table) {
    const { felt } = sights[0];
    if (feltOutcome(felt)) return false;
    if (due.length) return canonical(event) === canonical(due[0]);
    if (timedOut && !isPartOfTimeout(event)) return false;
    if (event.type === "cleared") return felt.hand < 0 || !!felt.result;
    if (DEALING.includes(event.type)) return !felt.indicator;
    if (event.type === "gave_up") return !!table.setup.practice && !table.seats[event.seat].computer;
    if (!("seat" in event) || felt.mover !== event.seat) return false;
    if (felt.drawn) return isAllowedAfterDrawing(felt, event);
    return event.type === "took" ? !felt.has_put_back : event.type === "received" || event.type === "drew";
  },

  outcome: ({ sights }) => feltOutcome(sights[0].felt),
};

/** @param {Event101} event */
const isPartOfTimeout = (event) =>
  event.type === "received" || event.type === "drew" || (event.type === "discarded" && event.automatic);

/** @param {Felt101} felt @param {Event101 & {seat: number}} event */
function isAllowedAfterDrawing(felt, event) {
  const { seat } = event;
  const okey = okeyOn(felt);
  const meld = felt.openings[seat] && "meld" in event && felt.melds[event.meld];
  const isLastTile = felt.counts[seat] === 1;
  switch (event.type) {
    case "tile_returned":
      return (
        event.tile === felt.taken && (!event.penalty || (event.penalty === "put_back" && felt.options.put_back_penalty))
      );
    case "laid":
      return mayBeLaid(felt, seat, event.melds);
    case "laid_off":
      return (
        !!meld &&
        !isLastTile &&
        openEnds(meld, event.tile, okey).includes(event.end) &&
        hasRoom(felt, event.meld, event.end)
      );
    case "swapped":
      return !!meld && placeToSwap(meld, event.tile, okey) >= 0;
    case "discarded":
      return !felt.taken && event.penalty === (isLastTile ? null : discardPenalty(felt, event.tile));
    default:
      return false;
  }
}

/** @param {Felt101} felt @param {number} seat @param {Meld[]} melds */
function mayBeLaid(felt, seat, melds) {
  const tiles = tilesIn(melds);
  const ways = [...new Set(melds.map(wayOf))];
  if (!melds.length || tiles.length >= felt.counts[seat]) return false;
  if (!melds.every((meld) => isValid(meld, okeyOn(felt)))) return false;
  if (felt.openings[seat]) return ways.every((way) => mayLay(felt, seat, way));
  return ways.length === 1 && isEnoughToOpen(felt, seat, melds) && (!felt.taken || tiles.includes(felt.taken));
}

/** @param {Event101} event @param {Felt101} before @param {Sight101[]} sights after it @returns {object[]} */
function dueAfter(event, before, sights) {
  const { felt } = sights[0];
  if (event.type === "laid" && felt.openings.every((opening) => opening?.by === "pairs"))
    return [{ type: "hand_voided" }];
  if (event.type !== "discarded") return [];
  const { seat, tile } = event;
  const finishes = felt.counts[seat] === 0;
  if (felt.pile && !finishes) return [];
  const racks = sights.map((sight) => sight.rack);
  return [
    { type: "racks_shown", racks: racks.map((rack, each) => (felt.openings[each] ? rack : [])) },
    scoreHand(felt, racks, finishes ? seat : null, finishes ? doublingsOf(before, seat, tile) : []),
  ];
}

/** @param {Felt101} felt @returns {Outcome | null} */
function feltOutcome(felt) {
  const scores = totalsOn(felt);
  if (felt.gave_up) return forfeit(felt.gave_up, felt.options.partners, scores);
  if (felt.sheet.length < felt.options.hands) return null;
  return { reason: "played", ranks: ranksBy(scores.map((score) => -score)), scores, feats: [] };
}
