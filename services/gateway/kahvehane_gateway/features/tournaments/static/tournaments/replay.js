// Replays a tournament's commits, and holds each pairing, reported result and ranking to the rules.

import { t } from "../common/words.js";
import { canonical } from "../fairness/signature.js";
import { created, evolve } from "./evolve.js";
import { formatOf } from "./formats/index.js";
import { rankingOf, ranksByScores } from "./ranking.js";
import { afterCorrection, afterLateEntry, paired } from "./repairing.js";
import { hasUnfinished, matchAt } from "./state.js";

/** Its message tells the reader why the record is refused. */
export class RecordFault extends Error {}

const wrongPairings = () => new RecordFault(t("No: the pairings do not follow from the draw and the results."));
const wrongRanking = () => new RecordFault(t("No: the ranking does not follow from the results."));

/** The tournament at its end. Throws a `RecordFault`. @param {TournamentEvent[][]} commits */
export function replay(commits) {
  const [[{ terms }]] = commits;
  const tournament = commits.reduce(replayCommit, created(terms));
  if (!tournament.isOver) throw wrongRanking();
  return tournament;
}

/** A commit holds a cause, and every pairing that follows from it. @param {TournamentState} tournament @param {TournamentEvent[]} events */
function replayCommit(tournament, events) {
  /** @type {TournamentEvent[]} */
  let expected = [];
  for (const event of events) {
    if (event.type === "paired" || event.type === "unpaired") {
      if (!expected.length) expected = dueIn(tournament);
      if (canonical(event) !== canonical(expected.shift())) throw wrongPairings();
    } else {
      if (expected.length) throw wrongPairings();
      check(tournament, event);
      const caused = pairedAgainBy(tournament, event);
      if (!caused) throw wrongPairings();
      expected = caused;
    }
    tournament = evolve(tournament, event);
  }
  if (expected.length || dueIn(tournament).length) throw wrongPairings();
  return tournament;
}

/** @param {TournamentState} tournament */
function dueIn(tournament) {
  if (tournament.isOver || !tournament.drawn) return [];
  return formatOf(tournament.terms).pairings(tournament).map(paired);
}

/** Null if it is too late for the event. @param {TournamentState} tournament @param {TournamentEvent} event */
function pairedAgainBy(tournament, event) {
  if (event.type === "corrected") return afterCorrection(tournament, event);
  if (event.type === "entered_late") return afterLateEntry(tournament, event);
  return [];
}

/** Only byes and forfeits come between a cause and its pairings. @param {TournamentState} tournament @param {TournamentEvent} event */
function check(tournament, event) {
  if (event.type !== "decided" && dueIn(tournament).length) throw wrongPairings();
  if (event.type === "decided" || event.type === "corrected") checkResult(tournament, event);
  if (event.type === "finished") checkRanking(tournament, event);
}

/** @param {TournamentState} tournament @param {TournamentEvent} event */
function checkResult(tournament, { type, round, place, how, ranks, scores }) {
  const match = matchAt(tournament, round, place);
  if (!match || match.sides.length !== ranks.length) throw wrongPairings();
  const isCorrection = type === "corrected";
  const isCorrectable = match.result && !["played", "bye"].includes(match.result.how);
  if (isCorrection ? !isCorrectable : match.result) {
    throw new RecordFault(t("No: a result was changed in a way that the rules do not allow."));
  }
  const isReported = isCorrection || how === "reported";
  if (isReported && canonical(ranks) !== canonical(ranksByScores(tournament.terms, scores))) {
    throw new RecordFault(t("No: a result from a real board does not follow from its score."));
  }
}

/** @param {TournamentState} tournament @param {TournamentEvent} finished */
function checkRanking(tournament, { ranking }) {
  if (!tournament.drawn || hasUnfinished(tournament)) throw wrongRanking();
  if (canonical(ranking) !== canonical(rankingOf(tournament))) throw wrongRanking();
}
