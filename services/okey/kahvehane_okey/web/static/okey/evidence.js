// Verifying an okey record: each deal is the derived one, and every tile that anyone got or put down follows from it.

import { t, tn } from "../common/words.js";
import { deriveDeal } from "./deal.js";
import { followSight, leftOf, lessOne, newFelt, rackFact, SEATS } from "./sight.js";
import { nameOfTile } from "./tiles.js";

/** @typedef {ReturnType<typeof deriveDeal>} Deal */

/** @param {Fairness} fairness @param {TableEvent[]} events @param {Draw} draw @param {number} seat @returns {Findings} */
export function checkDeals({ deals: listed = [] }, events, draw, seat) {
  const hands = Math.max(listed.length, events.filter((event) => event.type === "cleared").length);
  const deals = Array.from({ length: hands }, (_, hand) => deriveDeal(draw, hand));
  const terms = (/** @type {Omit<Deal, "pile">} */ deal) => JSON.stringify([deal?.first, deal?.indicator, deal?.racks]);
  const misdealt = deals.findIndex((deal, hand) => terms(deal) !== terms(listed[hand]));
  /** @type {Fault | null} */
  let fault = misdealt < 0 ? null : { kind: "deal", n: misdealt + 1 };

  const facts = new Map();
  const draws = deals.map(() => 0);
  const felt = newFelt(0);
  /** @type {Sight[]} */
  let sights = Array.from({ length: SEATS }, (_, each) => ({ felt, seat: each, rack: [] }));
  for (const event of events) {
    const { hand } = sights[0].felt;
    const kind = violation(event, sights, deals[hand], draws[hand]);
    if (kind) fault ??= { kind, n: hand + 1 };
    if (event.type === "received") draws[hand] += 1;
    sights = sights.map((sight) => followSight(sight, event));
    // A tile is received just before its draw is announced, and the two are shown as one.
    if (sights[seat].felt.mover !== null && event.type !== "received") facts.set(...rackFact(sights[seat]));
  }
  const items = deals.map(({ indicator }, hand) => ({
    n: hand + 1,
    seat: null,
    text: `${t("indicator {tile}", { tile: nameOfTile(indicator) })}, ${tn("{n} draw", "{n} draws", draws[hand])}`,
    right: !fault || !("n" in fault) || fault.n !== hand + 1,
  }));
  return { seats: SEATS, fault, items, facts };
}

/** @param {TableEvent} event @param {Sight[]} sights @param {Deal} deal @param {number} drawn @returns {"deal" | "draw" | null} */
function violation(event, sights, deal, drawn) {
  const { felt } = sights[0];
  const [gets, puts] = [false, true].map((holding) => felt.mover === event.seat && felt.drawn === holding);
  const rack = sights[event.seat]?.rack;
  switch (event.type) {
    case "cleared":
      return felt.hand < 0 || felt.result ? null : "deal";
    case "dealt":
      return felt.indicator || `${event.tiles}` !== `${deal.racks[event.seat]}` ? "deal" : null;
    case "piled":
      return `${event.tiles}` === `${deal.pile}` ? null : "deal";
    case "indicator_turned":
      return !felt.indicator && event.indicator === deal.indicator && event.starter === deal.first ? null : "deal";
    case "received":
      return gets && rack.length === 14 && event.tile === deal.pile[drawn] ? null : "draw";
    case "drew":
      return gets && rack.length === 15 ? null : "draw";
    case "took":
      return gets && rack.length === 14 && event.tile === felt.discards[leftOf(event.seat)].at(-1)?.[0] ? null : "draw";
    case "discarded":
      return puts && rack.includes(event.tile) ? null : "draw";
    case "showed":
      return rack.includes(deal.indicator) ? null : "draw";
    case "finished":
      return puts && `${event.groups.flat().sort()}` === `${lessOne(rack, event.tile).sort()}` ? null : "draw";
    default:
      return null;
  }
}
