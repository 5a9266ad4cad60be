// How each event changes what a seat sees. The twin of the referee's `follow`.

export const SEATS = 4;
const PILE = 48;

/** @type {OkeyEvent["type"][]} */
export const OKEY_EVENTS = [
  "cleared",
  "first_chosen",
  "piled",
  "dealt",
  "indicator_turned",
  "received",
  "drew",
  "took",
  "discarded",
  "showed",
  "finished",
  "hand_drawn",
  "gave_up",
];

/** @param {{points?: number, partners?: boolean, renkli?: boolean}} options the table's @returns {Felt} */
export const newFelt = ({ points = 0, partners = false, renkli = false }) => ({
  scores: points ? Array(SEATS).fill(points) : [],
  partners,
  renkli: renkli && points > 0,
  first: null,
  hand: -1,
  indicator: null,
  mover: null,
  drawn: false,
  pile: 0,
  discards: [[], [], [], []],
  shown: null,
  result: null,
  gave_up: null,
});

/** Whether renkli doubles this hand's finish. @param {Felt} felt */
export const isDoubledByColour = ({ renkli, indicator }) => renkli && !!indicator && "rk".includes(indicator[0]);

/** @param {number} seat */
export const leftOf = (seat) => (seat + SEATS - 1) % SEATS;

/** The seat, and its partner if it has one. @param {number} seat @param {boolean} partners */
export const sideOf = (seat, partners) => (partners ? [seat, (seat + 2) % SEATS] : [seat]);

/** @param {Tile[]} tiles @param {Tile} tile */
export const lessOne = (tiles, tile) => tiles.filter((_, n) => n !== tiles.indexOf(tile));

/** @param {Felt["discards"]} discards @param {{seat: number, tile: Tile}} event */
export const withDiscard = (discards, { seat, tile }) => discards.with(seat, [...discards[seat], [tile, false]]);

/** @param {Felt["discards"]} discards @param {{seat: number, tile: Tile}} event @param {boolean} taken */
export const withOfferMarked = (discards, { seat, tile }, taken) =>
  discards.with(leftOf(seat), discards[leftOf(seat)].with(-1, [tile, taken]));

/** Whether it is before the seat's own first draw or discard. @param {Felt} felt @param {number} seat */
export function mayShow({ discards, mover, drawn }, seat) {
  if (discards[seat].length || mover === null) return false;
  return seat !== mover || !drawn || !discards.flat().length;
}

/** @param {Sight} sight @param {OkeyEvent} event @returns {Sight} */
export function followSight({ felt, seat, rack }, event) {
  const own = "seat" in event && event.seat === seat;
  if (event.type === "cleared") rack = [];
  if (own && event.type === "dealt") rack = event.tiles;
  if (own && (event.type === "received" || event.type === "took")) rack = [...rack, event.tile];
  if (own && (event.type === "discarded" || event.type === "finished")) rack = lessOne(rack, event.tile);
  return { felt: { ...felt, ...changesToFelt(felt, event) }, seat, rack };
}

/** @param {Felt} felt @param {OkeyEvent} event @returns {Partial<Felt>} */
function changesToFelt({ scores, partners, renkli, first, hand, pile, discards }, event) {
  const charged = (/** @type {number} */ seat, /** @type {number} */ cost) =>
    scores.map((score, n) => (sideOf(seat, partners).includes(n) ? score : score - cost));
  switch (event.type) {
    case "cleared":
      return { ...newFelt({ partners }), scores, renkli, first, hand: hand + 1 };
    case "first_chosen":
      return { first: event.seat };
    case "indicator_turned":
      return { indicator: event.indicator, mover: event.starter, drawn: true, pile: PILE };
    case "drew":
      return { drawn: true, pile: pile - 1 };
    case "took":
      return { drawn: true, discards: withOfferMarked(discards, event, true) };
    case "discarded":
      return {
        mover: (event.seat + 1) % SEATS,
        drawn: false,
        discards: withDiscard(discards, event),
      };
    case "showed":
      return { shown: event.seat, scores: charged(event.seat, 1) };
    case "finished":
      return { mover: null, result: event, scores: charged(event.seat, event.cost) };
    case "hand_drawn":
      return { mover: null, result: event };
    case "gave_up":
      return { mover: null, gave_up: event };
    default:
      return {};
  }
}

/** What is on show, for the verifier. @param {SightOf<OpenFelt>} sight @returns {Fact} */
export function rackFact({ felt, rack }, step = Number(felt.drawn)) {
  const when = `${felt.hand + 1}.${felt.discards.flat().length}.${step}`;
  return [when, `${felt.indicator} ${felt.mover} ${felt.pile} ${rack.toSorted()}`];
}
