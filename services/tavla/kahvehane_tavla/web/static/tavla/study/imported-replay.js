// The replay of a match that was played elsewhere.

import { BACKGAMMON } from "../../backgammon/match.js";
import { currentPath } from "../../common/base-path.js";
import { t } from "../../common/words.js";
import { fetchRecord, page } from "../../replay/controls.js";
import { TAVLA } from "../match.js";
import { showReplay } from "../replay-view.js";

/** Each of these ends a step. @type {TavlaEvent["type"][]} */
const DECISIONS = ["played", "doubled", "double_taken", "double_dropped"];

/** In the shape of a table's steps, where a roll with no choice before it belongs to the step before.
 * @param {ImportedMatch} imported @param {ImportedMatch["games"][number]} game */
function stepsIn(imported, game) {
  const ruleset = imported.game === "tavla" ? TAVLA : BACKGAMMON;
  const table = /** @type {Table} */ ({ round: game.number });
  /** @type {Step<Match, TavlaEvent>[]} */ const steps = [];
  /** @type {TavlaEvent[]} */ let events = [];
  /** @type {Match} */ let match = {
    ...ruleset.start(imported.length, imported),
    score: game.score,
    crawford: game.crawford,
  };
  let before = match;
  for (const event of game.events) {
    if (!events.length) before = match;
    match = ruleset.follow(match, event);
    const last = steps.at(-1);
    if (event.type === "game_won" && last) {
      last.events.push(event);
      last.after = match;
    } else if (events.length || !("dice" in event)) {
      events.push(event);
    }
    if ("seat" in event && DECISIONS.includes(event.type)) {
      steps.push({ seat: event.seat, standIn: false, used: null, table, events, before, after: match });
      events = [];
    }
  }
  const opening = { seat: 0, standIn: false, used: null, table, events, before, after: match };
  return steps.length ? steps : [opening];
}

/** @param {ImportedMatch} imported */
function resultOf({ length, names, score, forfeit, games }) {
  if (forfeit) {
    const people = { winner: names[1 - forfeit.seat], loser: names[forfeit.seat] };
    return forfeit.reason === "timeout"
      ? t("{winner} won the match: {loser} ran out of time.", people)
      : t("{winner} won the match: {loser} resigned.", people);
  }
  const isOver = length ? Math.max(...score) >= length : games.at(-1)?.events.at(-1)?.type === "game_won";
  const standing = { score: score.join(" – ") };
  return isOver ? t("Final score: {score}", standing) : t("Unfinished. The score so far: {score}", standing);
}

/** @type {ImportedMatch} */
const imported = await fetchRecord(`/api/tavla/imports/${page.table}`);
const steps = imported.games.flatMap((game) => stepsIn(imported, game));
const start = { ...steps[0], events: [], after: steps[0].before };
showReplay([start, ...steps], `${currentPath()}/review`, resultOf(imported));
