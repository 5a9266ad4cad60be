// Holding a tournament's record to its seed, its results, the site's signature and this browser's notes.

import { t } from "../common/words.js";
import { commitmentTo, luckOf } from "../fairness/derive.js";
import { canonical, faultInSignature } from "../fairness/signature.js";
import { ranksOf } from "./ranking.js";

/** Those who played, in the order of entry, and the sides that they form. @param {TournamentEvent[]} events @param {number} sideSize */
function fieldOf(events, sideSize) {
  /** @type {Map<string, TournamentEvent>} */
  const entries = new Map();
  const checkedIn = new Set();
  let isCheckingIn = false;
  for (const event of events.slice(
    0,
    events.findIndex(({ type }) => type === "started"),
  )) {
    isCheckingIn ||= event.type === "check_in_opened";
    if (event.type === "entered") entries.set(event.player, event);
    if (event.type === "checked_in" || (event.type === "entered" && isCheckingIn)) checkedIn.add(event.player);
    if (event.type === "withdrew" || event.type === "removed")
      for (const each of [entries, checkedIn]) each.delete(event.player);
  }
  const present = [...entries.values()].filter(({ player }) => !isCheckingIn || checkedIn.has(player));
  const partnerOf = (/** @type {TournamentEvent} */ entry) =>
    present.find(({ player, partner }) => player === entry.partner && partner === entry.player);
  const playing = present.filter((entry) => sideSize === 1 || partnerOf(entry));
  const firsts = playing.filter(
    (entry, n) => sideSize === 1 || playing.findIndex((other) => other === partnerOf(entry)) > n,
  );
  return { playing, sides: firsts.map(({ player, partner }) => (partner ? [player, partner] : [player])) };
}

/** @param {string} id @param {TournamentEvent[]} events @param {string} seed */
function drawOf(id, events, seed) {
  const { playing, sides } = fieldOf(events, events[0].terms.side_size);
  const bounds = sides.slice(1).map((_, n) => sides.length - n);
  const contributions = playing.map((entry) => entry.contribution);
  luckOf(
    seed,
    id,
    contributions,
  )("draw", bounds).forEach((chosen, n) => {
    const last = bounds[n] - 1;
    [sides[last], sides[chosen]] = [sides[chosen], sides[last]];
  });
  return sides;
}

/** @param {TournamentEvent[]} events @returns {TournamentMatch[]} */
function matchesIn(events) {
  const keyOf = (/** @type {TournamentEvent} */ { round, place }) => `${round}/${place}`;
  const results = new Map(events.filter(({ type }) => type === "decided").map((event) => [keyOf(event), event]));
  return events
    .filter(({ type }) => type === "paired")
    .map(({ round, place, sides, type }) => {
      const { ranks = [], scores = [] } =
        results.get(keyOf({ type, round, place })) ?? /** @type {TournamentEvent} */ ({});
      return { round, place, sides, ranks, scores };
    });
}

/** @param {string} id @param {any} record @param {TournamentNotes | null} notes @param {string[]} keys @returns {string | null} */
function faultIn(id, record, notes, keys) {
  /** @type {TournamentEvent[]} */
  const events = record.commits.flatMap((/** @type {{events: TournamentEvent[]}} */ commit) => commit.events);
  const [{ commitment, terms }] = events;
  const [drawn, finished, revealed] = ["drawn", "finished", "revealed"].map((kind) =>
    events.find(({ type }) => type === kind),
  );
  if (!revealed || commitmentTo(revealed.seed) !== commitment || (notes && notes.commitment !== commitment))
    return t("No: the revealed seed is not the one that the site committed to.");
  const own = events.filter(({ type, player }) => type === "entered" && player === notes?.player);
  if (own.length && !own.some((entry) => entry.contribution === notes?.contribution))
    return t("No: your contribution to the draw was not the one that this browser made.");
  if (drawn && canonical(drawn.sides) !== canonical(drawOf(id, events, revealed.seed)))
    return t("No: the draw is not the one that the seed gives.");
  if (finished) {
    const stated = finished.ranking.toSorted((/** @type {any} */ a, /** @type {any} */ b) => a.side - b.side);
    const ranks = ranksOf(terms, drawn?.sides.length, matchesIn(events));
    if (`${stated.map((/** @type {{rank: number}} */ each) => each.rank)}` !== `${ranks}`)
      return t("No: the ranking does not follow from the results.");
  }
  return faultInSignature(record, keys) && t("No: this is not a record that the site signed.");
}

/** @param {string} id @param {any} record @param {TournamentNotes | null} notes @param {string[]} keys */
export function verdictOn(id, record, notes, keys) {
  const fault = faultIn(id, record, notes, keys);
  /** @type {TournamentEvent[]} */
  const events = record.commits.flatMap((/** @type {{events: TournamentEvent[]}} */ commit) => commit.events);
  const wasDrawn = events.some(({ type }) => type === "drawn");
  if (!fault && !wasDrawn) return { isSound: true, words: t("It was cancelled before any draw was made.") };
  const { playing } = fieldOf(events, events[0].terms.side_size);
  const sound = playing.some((entry) => entry.contribution === notes?.contribution)
    ? t("Yes: the draw follows from the committed seed and your own contribution, and the ranking from the results.")
    : t("Yes: the draw follows from the committed seed, and the ranking from the results.");
  const unnoted = t("This browser has no notes from an entry, so it cannot check a contribution of yours.");
  return { isSound: !fault, words: fault ?? (notes ? sound : `${sound} ${unnoted}`) };
}
