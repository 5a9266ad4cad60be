// Verifying an okey record: each deal is the derived one, and every tile that anyone got or put down follows from it.

import { t, tn } from "../common/words.js";
import { deriveDeal } from "./deal.js";
import { followSight, leftOf, lessOne, newFelt, rackFact, SEATS } from "./sight.js";
import { nameOfTile } from "./tiles.js";

/** @typedef {ReturnType<typeof deriveDeal>} Deal */

/**
 * @template {OpenFelt} F @template {TileEvent} E
 * @typedef {object} Ruleset
 * @property {number} rackSize
 * @property {F} start
 * @property {(sight: SightOf<F>, event: E) => SightOf<F>} follow
 * @property {(sight: SightOf<F>) => Fact} fact
 * @property {(event: E, rack: Tile[], felt: F) => boolean} holds whether the rack has the tiles that the event needs
 */

/** @type {Ruleset<Felt, OkeyEvent>} */
export const CLASSIC = {
  rackSize: 14,
  start: newFelt({}),
  follow: followSight,
  fact: rackFact,
  holds(event, rack, { indicator }) {
    if (event.type === "showed") return rack.includes(indicator ?? "");
    return event.type !== "finished" || `${event.groups.flat().sort()}` === `${lessOne(rack, event.tile).sort()}`;
  },
};

/**
 * @template {OpenFelt} F @template {TileEvent} E @param {Ruleset<F, E>} ruleset
 * @param {Fairness} fairness @param {E[]} events @param {Draw} draw @param {number} seat @returns {Findings}
 */
export function checkDeals(ruleset, fairness, events, draw, seat) {
  const { deals: listed = [] } = /** @type {{deals?: Omit<Deal, "pile">[]}} */ (fairness);
  const hands = Math.max(listed.length, events.filter((event) => event.type === "cleared").length);
  const deals = Array.from({ length: hands }, (_, hand) => deriveDeal(draw, hand, ruleset.rackSize));
  const terms = (/** @type {Omit<Deal, "pile">} */ deal) => JSON.stringify([deal?.first, deal?.indicator, deal?.racks]);
  const misdealt = deals.findIndex((deal, hand) => terms(deal) !== terms(listed[hand]));
  /** @type {Fault | null} */
  let fault = misdealt < 0 ? null : { kind: "deal", n: misdealt + 1 };

  const facts = new Map();
  const draws = deals.map(() => 0);
  /** @type {SightOf<F>[]} */
  let sights = Array.from({ length: SEATS }, (_, each) => ({ felt: ruleset.start, seat: each, rack: [] }));
  let hasJustReceived = false;
  for (const event of events) {
    const { felt } = sights[0];
    const rack = "seat" in event ? sights[event.seat]?.rack : [];
    const isHeld = ruleset.holds(event, rack, felt);
    const kind = isHeld ? violation(event, hasJustReceived, felt, rack, deals[felt.hand], draws[felt.hand]) : "draw";
    if (kind) fault ??= { kind, n: felt.hand + 1 };
    if (event.type === "received") draws[felt.hand] += 1;
    sights = sights.map((sight) => ruleset.follow(sight, event));
    // A tile is received just before its draw is announced, and the two are shown as one.
    if (sights[seat].felt.mover !== null && event.type !== "received") facts.set(...ruleset.fact(sights[seat]));
    hasJustReceived = event.type === "received";
  }
  const items = deals.map(({ indicator }, hand) => ({
    n: hand + 1,
    seat: null,
    text: `${t("indicator {tile}", { tile: nameOfTile(indicator) })}, ${tn("{n} draw", "{n} draws", draws[hand])}`,
    right: !fault || !("n" in fault) || fault.n !== hand + 1,
  }));
  return { seats: SEATS, fault, items, facts };
}

/**
 * @param {TileEvent} event @param {boolean} hasJustReceived @param {OpenFelt} felt @param {Tile[]} rack that of the event's seat
 * @param {Deal} deal @param {number} drawn @returns {"deal" | "draw" | null}
 */
function violation(event, hasJustReceived, felt, rack, deal, drawn) {
  const isMovers = "seat" in event && event.seat === felt.mover;
  const gets = isMovers && !felt.drawn;
  const puts = isMovers && felt.drawn;
  if (hasJustReceived !== (event.type === "drew")) return "draw";
  switch (event.type) {
    case "cleared":
      return felt.hand < 0 || (felt.indicator && felt.mover === null) ? null : "deal";
    case "dealt":
      return felt.indicator || `${event.tiles}` !== `${deal.racks[event.seat]}` ? "deal" : null;
    case "piled":
      return `${event.tiles}` === `${deal.pile}` ? null : "deal";
    case "indicator_turned":
      return !felt.indicator && event.indicator === deal.indicator && event.starter === deal.first ? null : "deal";
    case "received":
      return gets && event.tile === deal.pile[drawn] ? null : "draw";
    case "drew":
      return gets ? null : "draw";
    case "took":
      return gets && event.tile === felt.discards[leftOf(event.seat)].at(-1)?.[0] ? null : "draw";
    case "discarded":
      return puts && rack.includes(event.tile) ? null : "draw";
    case "finished":
      return puts ? null : "draw";
    default:
      return null;
  }
}
