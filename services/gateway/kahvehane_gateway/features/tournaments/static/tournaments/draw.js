// Who was in a tournament's draw, and the order that the seed gives them.

import { luckOf } from "../fairness/derive.js";
import { range } from "./lists.js";

/** The entries of those who were there at the start, in the order of entry. @param {TournamentEvent[]} events */
function presentAtStart(events) {
  /** @type {Map<string, TournamentEvent>} */
  const entries = new Map();
  const toCheckIn = new Set();
  for (const event of events) {
    if (event.type === "started") break;
    if (event.type === "check_in_opened") for (const player of entries.keys()) toCheckIn.add(player);
    if (event.type === "entered") entries.set(event.player, event);
    if (event.type === "entered" || event.type === "checked_in") toCheckIn.delete(event.player);
    if (event.type === "checked_out") toCheckIn.add(event.player);
    if (event.type === "withdrew" || event.type === "removed") entries.delete(event.player);
  }
  return [...entries.values()].filter(({ player }) => !toCheckIn.has(player));
}

/** The entries of those in the draw. Partners are in it only if each named the other. @param {TournamentEvent[]} events */
export function entriesInDraw(events) {
  const present = presentAtStart(events);
  if (events[0].terms.side_size === 1) return present;
  return present.filter((own) => present.some((other) => other.player === own.partner && other.partner === own.player));
}

/** In the order of entry, by their first players. @param {TournamentEvent[]} entries */
function sidesOf(entries) {
  /** @type {Map<string, string[]>} */
  const sides = new Map();
  for (const { player, partner } of entries) {
    if (!sides.has(partner)) sides.set(player, partner ? [player, partner] : [player]);
  }
  return sides;
}

/** A quarter of the sides, and at least two, but two are always left to draw. @param {Record<string, any>} terms @param {number} sides */
function mostSeeded(terms, sides) {
  return terms.seeding ? Math.min(Math.max(2, Math.ceil(sides / 4)), sides - 2) : 0;
}

/**
 * The seeded sides, and then a Fisher-Yates shuffle of the others, from the end. Null if those cannot be seeded.
 * @param {string} id @param {TournamentEvent[]} events @param {string} seed
 */
export function drawOf(id, events, seed) {
  const entries = entriesInDraw(events);
  const sides = sidesOf(entries);
  /** @type {string[]} */
  const seeds = events.find(({ type }) => type === "started")?.seeds ?? [];
  const others = [...sides.values()].filter(([first]) => !seeds.includes(first));
  const areAllInDraw = seeds.length + others.length === sides.size;
  if (!areAllInDraw || seeds.length > mostSeeded(events[0].terms, sides.size)) return null;

  const contributions = entries.map((entry) => entry.contribution);
  const draw = luckOf(seed, id, contributions);
  const bounds = range(others.length - 1).map((n) => others.length - n);
  for (const [n, chosen] of draw("draw", bounds).entries()) {
    const last = bounds[n] - 1;
    [others[last], others[chosen]] = [others[chosen], others[last]];
  }
  return [...seeds.map((first) => sides.get(first)), ...others];
}
