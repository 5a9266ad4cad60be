// How each event of 101 changes what a seat sees. The twin of the referee's `follow`.

import { leftOf, lessOne, rackFact, SEATS, sideOf, withDiscard, withOfferMarked } from "../okey/sight.js";
import { okeyOf } from "../okey/tiles.js";
import { faceOf, numberOf, placeToSwap, pointsOf, sum, tilesIn } from "./melds.js";

export const RACK = 21;
const PILE = 20;
const PAIRS_TO_OPEN = 5;
const FED_FACTORS = { melds: 10, pairs: 20 };
const TILES_AT_AN_END = 2;

/** @type {Event101["type"][]} */
export const YUZBIR_EVENTS = [
  "cleared",
  "first_chosen",
  "piled",
  "dealt",
  "indicator_turned",
  "received",
  "drew",
  "took",
  "tile_returned",
  "laid",
  "laid_off",
  "swapped",
  "discarded",
  "racks_shown",
  "hand_scored",
  "hand_voided",
  "gave_up",
];

/** @type {Pick<Felt101, "step" | "drawn" | "has_put_back" | "has_just_opened" | "laid_off">} */
const NEW_TURN = { step: 0, drawn: false, has_put_back: false, has_just_opened: false, laid_off: [] };

/** @type {Felt101["options"]} */
const DEFAULT_OPTIONS = {
  hands: 1,
  katlamali: false,
  partners: false,
  pace: "usual",
  threshold: 101,
  fed_penalty: false,
  put_back_penalty: false,
};

/** @param {Record<string, any>} options the table's @returns {Felt101} */
export const newFelt = (options) => ({
  options: { ...DEFAULT_OPTIONS, ...options },
  sheet: [],
  first: null,
  hand: -1,
  indicator: null,
  pile: 0,
  discards: [[], [], [], []],
  melds: [],
  owners: [],
  openings: [null, null, null, null],
  counts: [0, 0, 0, 0],
  penalties: [[], [], [], []],
  fed: [0, 0, 0, 0],
  mover: null,
  ...NEW_TURN,
  taken: null,
  racks_left: [],
  result: null,
  gave_up: null,
});

/** @param {OpenFelt} felt */
export const okeyOn = (felt) => okeyOf(felt.indicator ?? "r1");

/** By seat. Partners both have their team's. @param {Felt101} felt */
export const totalsOn = ({ sheet, options, counts }) =>
  counts.map((_, seat) =>
    sum(sideOf(seat, options.partners).flatMap((own) => sheet.map((hand) => hand.scores[own].points))),
  );

/** @param {Felt101} felt @param {number} seat @param {Way} by */
export function neededToOpen({ options, openings }, seat, by) {
  const rivals = openings.filter((_, other) => options.katlamali && !sideOf(seat, options.partners).includes(other));
  const least = by === "melds" ? options.threshold : PAIRS_TO_OPEN;
  return Math.max(least, ...rivals.map((opening) => (opening?.by === by ? opening.size + 1 : 0)));
}

/** For a seat that has opened. @param {Felt101} felt @param {number} seat @param {Way} by */
export const mayLay = ({ openings }, seat, by) =>
  by === "pairs" ? openings.some((opening) => opening?.by === "pairs") : openings[seat]?.by === "melds";

/** @param {Meld} meld @returns {Way} */
export const wayOf = (meld) => (meld.kind === "pair" ? "pairs" : "melds");

/** @param {Meld[]} melds @param {Tile} okey */
export function openingOf(melds, okey) {
  const by = wayOf(melds[0]);
  return { by, size: by === "pairs" ? melds.length : pointsOf(melds, okey) };
}

/** @param {Felt101} felt @param {number} seat @param {Meld[]} melds all of one way */
export function isEnoughToOpen(felt, seat, melds) {
  if (!melds.length) return false;
  const { by, size } = openingOf(melds, okeyOn(felt));
  return size >= neededToOpen(felt, seat, by) || (by === "melds" && tilesIn(melds).length >= RACK);
}

/** What these melds cost the discarder of the taken tile. @param {Felt101} felt before them @param {number} seat @param {Meld[]} melds */
export function fedPenalty(felt, seat, melds) {
  const { options, openings, taken } = felt;
  if (!options.fed_penalty || openings[seat] || !taken || taken === okeyOn(felt)) return 0;
  return FED_FACTORS[wayOf(melds[0])] * numberOf(faceOf(taken, okeyOn(felt)));
}

/** @param {Felt101} felt @param {number} index @param {End} end */
export const hasRoom = (felt, index, end) =>
  felt.laid_off.filter((each) => each[0] === index && each[1] === end).length < TILES_AT_AN_END;

/** What is on show, for the verifier. @param {Sight101} sight */
export const factOf = (sight) => rackFact(sight, sight.felt.step);

/** @param {Sight101} sight @param {Event101} event @returns {Sight101} */
export function followSight({ felt, seat, rack }, event) {
  if (event.type === "cleared") rack = [];
  if ("seat" in event && event.seat === seat) rack = rackAfter(rack, event, felt);
  return { felt: { ...felt, ...changesToFelt(felt, event) }, seat, rack };
}

/** @param {Tile[]} rack @param {Event101} event of the rack's own seat @param {Felt101} felt */
function rackAfter(rack, event, felt) {
  const { type } = event;
  if (type === "dealt") return event.tiles;
  if (type === "received" || type === "took") return [...rack, event.tile];
  if (type === "tile_returned" || type === "laid_off" || type === "discarded") return lessOne(rack, event.tile);
  if (type === "swapped") return [...lessOne(rack, event.tile), okeyOn(felt)];
  return type === "laid" ? tilesIn(event.melds).reduce(lessOne, rack) : rack;
}

/** @param {Felt101} felt @param {Event101} event @returns {Partial<Felt101>} */
function changesToFelt(felt, event) {
  const { discards, counts, melds } = felt;
  /** @param {number} seat @param {number} gained @param {Tile[]} putOnTable */
  const stepped = (seat, gained, putOnTable = []) => ({
    step: felt.step + 1,
    counts: counts.with(seat, counts[seat] + gained),
    taken: putOnTable.includes(felt.taken ?? "") ? null : felt.taken,
  });
  /** @param {number} index @param {Tile[]} tiles */
  const meldWith = (index, tiles) => melds.with(index, { kind: melds[index].kind, tiles });
  /** @param {{seat: number, penalty?: Penalty | null}} event */
  const penaltiesAfter = ({ seat, penalty }) => felt.penalties.with(seat, felt.penalties[seat].concat(penalty ?? []));
  switch (event.type) {
    case "cleared":
      return { ...newFelt(felt.options), sheet: felt.sheet, first: felt.first, hand: felt.hand + 1 };
    case "first_chosen":
      return { first: event.seat };
    case "indicator_turned": {
      const dealt = counts.map((_, each) => RACK + Number(each === event.starter));
      return { indicator: event.indicator, mover: event.starter, drawn: true, pile: PILE, counts: dealt };
    }
    case "drew":
      return { ...stepped(event.seat, 1), drawn: true, pile: felt.pile - 1 };
    case "took":
      return {
        ...stepped(event.seat, 1),
        drawn: true,
        taken: event.tile,
        discards: withOfferMarked(discards, event, true),
      };
    case "tile_returned":
      return {
        ...stepped(event.seat, -1),
        drawn: false,
        taken: null,
        has_put_back: true,
        discards: withOfferMarked(discards, event, false),
        penalties: penaltiesAfter(event),
      };
    case "laid": {
      const { seat } = event;
      const tiles = tilesIn(event.melds);
      const opening = {
        openings: felt.openings.with(seat, openingOf(event.melds, okeyOn(felt))),
        fed: felt.fed.with(leftOf(seat), fedPenalty(felt, seat, event.melds)),
        has_just_opened: true,
      };
      return {
        ...stepped(seat, -tiles.length, tiles),
        ...(felt.openings[seat] ? {} : opening),
        melds: [...melds, ...event.melds],
        owners: [...felt.owners, ...event.melds.map(() => seat)],
      };
    }
    case "laid_off": {
      const { seat, tile, meld, end } = event;
      const { tiles } = melds[meld];
      const longer = end === "low" ? [tile, ...tiles] : [...tiles, tile];
      return { ...stepped(seat, -1, [tile]), melds: meldWith(meld, longer), laid_off: [...felt.laid_off, [meld, end]] };
    }
    case "swapped": {
      const { seat, tile, meld } = event;
      const place = placeToSwap(melds[meld], tile, okeyOn(felt));
      return { ...stepped(seat, 0, [tile]), melds: meldWith(meld, melds[meld].tiles.with(place, tile)) };
    }
    case "discarded":
      return {
        ...NEW_TURN,
        mover: (event.seat + 1) % SEATS,
        discards: withDiscard(discards, event),
        counts: counts.with(event.seat, counts[event.seat] - 1),
        penalties: penaltiesAfter(event),
      };
    case "racks_shown":
      return { mover: null, racks_left: event.racks };
    case "hand_scored":
      return { result: "scored", sheet: [...felt.sheet, event] };
    case "hand_voided":
      return { mover: null, result: "void" };
    case "gave_up":
      return { mover: null, gave_up: event };
    default:
      return {};
  }
}
