// Holding a tournament's record to its seed, its rules, the site's signature and this browser's notes.

import { t, tn } from "../common/words.js";
import { commitmentTo } from "../fairness/derive.js";
import { canonical, faultInSignature } from "../fairness/signature.js";
import { drawOf, entriesInDraw } from "./draw.js";
import { RecordFault, replay } from "./replay.js";

/** @param {string} id @param {any} record @param {TournamentNotes | null} notes @param {string[]} keys */
export function verdictOn(id, record, notes, keys) {
  /** @type {TournamentEvent[][]} */
  const commits = record.commits.map((/** @type {{events: TournamentEvent[]}} */ commit) => commit.events);
  const events = commits.flat();
  try {
    const seed = committedSeed(events, notes);
    checkContribution(events, notes);
    checkDraw(id, events, seed);
    const tournament = replay(commits);
    if (faultInSignature(record, keys)) throw new RecordFault(t("No: this is not a record that the site signed."));
    return { isSound: true, words: whatWasChecked(tournament, events, notes) };
  } catch (error) {
    if (error instanceof RecordFault) return { isSound: false, words: error.message };
    throw error;
  }
}

/** @param {TournamentEvent[]} events @param {TournamentNotes | null} notes @returns {string} */
function committedSeed(events, notes) {
  const [{ commitment }] = events;
  const { type, seed } = events[events.length - 1];
  if (type !== "revealed" || commitmentTo(seed) !== commitment || (notes && notes.commitment !== commitment)) {
    throw new RecordFault(t("No: the revealed seed is not the one that the site committed to."));
  }
  return seed;
}

/** @param {TournamentEvent[]} events @param {TournamentNotes | null} notes */
function checkContribution(events, notes) {
  const own = events.filter(({ type, player }) => type === "entered" && player === notes?.player);
  if (own.length && !own.some((entry) => entry.contribution === notes?.contribution)) {
    throw new RecordFault(t("No: your contribution to the draw was not the one that this browser made."));
  }
}

/** @param {string} id @param {TournamentEvent[]} events @param {string} seed */
function checkDraw(id, events, seed) {
  const steps = events.filter(({ type }) => type === "started" || type === "drawn");
  if (!steps.length) return;
  const [, ...stated] = steps;
  const sides = drawOf(id, events, seed);
  if (!sides || canonical(stated) !== canonical([{ type: "drawn", sides }])) {
    throw new RecordFault(t("No: the draw is not the one that the seed gives."));
  }
}

/** @param {TournamentState} tournament @param {TournamentEvent[]} events @param {TournamentNotes | null} notes */
function whatWasChecked(tournament, events, notes) {
  if (!tournament.drawn) return t("It was cancelled before any draw was made.");
  const hasContributed = entriesInDraw(events).some((entry) => entry.contribution === notes?.contribution);
  const reported = tournament.matches.filter((match) => match.result?.how === "reported").length;
  const sentences = [
    hasContributed
      ? t("Yes: the draw follows from the committed seed and your own contribution.")
      : t("Yes: the draw follows from the committed seed."),
    t("The pairings follow from the draw and the results, and the ranking from the results."),
    reported &&
      tn(
        "{n} result was reported from a real board, and no record can prove it.",
        "{n} results were reported from real boards, and no record can prove them.",
        reported,
      ),
    !notes && t("This browser has no notes from an entry, so it cannot check a contribution of yours."),
  ];
  return sentences.filter(Boolean).join(" ");
}
