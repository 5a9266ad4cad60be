// A match, step by step, on the live table's board.

import { withBase } from "../common/base-path.js";
import { byId, setText } from "../common/dom.js";
import { storedPreference } from "../common/preferences.js";
import { t, tn } from "../common/words.js";
import { ReplayControls, fetchRecord, page } from "../replay/controls.js";
import { stepsOf } from "../replay/steps.js";
import { Board } from "./board.js";
import { cubeOf } from "./cube.js";
import { pointsFor, seenBy } from "./match.js";
import { howWon, outOf, written, writtenRoll } from "./notation.js";
import { Places } from "./review/places.js";
import { diceOf, pips } from "./rules.js";
import { analysisLink } from "./study/xgid.js";

/** @type {Partial<Record<TavlaEvent["type"], import("./review/places.js").Decision>>} */
const DECISIONS = {
  played: "play",
  roll_chosen: "cube",
  doubled: "cube",
  double_taken: "answer",
  double_dropped: "answer",
};

/** @param {Step<Match, TavlaEvent>} step */
const playIn = (step) => step.events.find((event) => event.type === "played");

/** After a choice not to double, the roll comes within the step. @param {Step<Match, TavlaEvent>} step @returns {number[] | null} */
function diceIn({ before, events }) {
  const hasChosen = events.some((event) => event.type === "roll_chosen");
  const rolled = events.find((event) => event.type === "rolled");
  return before.dice ?? (hasChosen && rolled ? rolled.dice : null);
}

/** @param {TavlaEvent} event @param {Step<Match, TavlaEvent>} step @returns {ReplayAction[]} */
function actionsIn(event, step) {
  if (!("seat" in event)) return [];
  const { seat } = event;
  const roll = writtenRoll(diceIn(step) ?? []);
  switch (event.type) {
    case "played":
      return [{ seat, text: `${roll}: ${written(event.moves, seenBy(step.before.sides, seat)) || t("cannot move")}` }];
    case "roll_chosen":
      return playIn(step) ? [] : [{ seat, text: t("rolled {roll}", { roll }) }];
    case "doubled":
      return [{ seat, text: t("doubled to {value}", { value: event.value }) }];
    case "double_taken":
      return [{ seat, text: t("took the double") }];
    case "double_dropped":
      return [{ seat, text: t("passed the double") }];
    case "game_won": {
      const won = { seat, text: `${t("won the game")} (${howWon(event)})` };
      return event.how === "resigned" ? [{ seat: 1 - seat, text: t("resigned the game") }, won] : [won];
    }
    case "forfeited":
      return [{ seat, text: event.reason === "timeout" ? t("ran out of time") : t("resigned the match") }];
    case "resignation_offered": {
      const points = pointsFor(step.after, "multiple" in event ? event.multiple : 1);
      return [{ seat, text: tn("offered {n} point", "offered {n} points", points) }];
    }
    case "offer_declined":
      return [{ seat, text: t("declined the offer") }];
    default:
      return [];
  }
}

/** @param {Step<Match, TavlaEvent>} step @param {number} near @returns {import("./board.js").Scene} */
function sceneOf(step, near) {
  const { seat, before, after } = step;
  const played = playIn(step);
  const roll = diceIn(step);
  return {
    sides: after.sides,
    near,
    thrown: roll && { dice: diceOf(roll), unused: diceOf(roll), seat },
    cube: cubeOf(after),
    last: null,
    sources: [],
    landings: [],
    sketches: played ? [{ kind: "plain", seat, from: seenBy(before.sides, seat), moves: played.moves }] : [],
    numberedFor: seat,
  };
}

/** @param {Match} match @param {number} near */
function drawSides(match, near) {
  for (const [id, seat] of Object.entries({ near, far: 1 - near })) {
    const part = (/** @type {string} */ name) => /** @type {HTMLElement} */ (byId(id).querySelector(name));
    part(".swatch").className = `swatch seat-${seat}`;
    setText(part("bdi"), page.names[seat]);
    setText(part(".pips"), String(pips(match.sides[seat])));
    setText(part("b"), `${match.score[seat]}${outOf(match, seat)}`);
  }
}

/** @param {Step<Match, TavlaEvent>[]} steps @param {string} review the path of its review @param {string} [result] */
export function showReplay(steps, review, result) {
  const board = new Board(byId("room"), () => storedPreference("mirrored"));
  const places = new Places(steps.map((step) => step.events.flatMap((event) => DECISIONS[event.type] ?? [])));
  const cameFrom = location.hash; // a step can stand for two decisions, and the way back leads to the same one
  const linked = places.stepAt(cameFrom);

  /** @param {number} n @param {number | null} viewpoint @param {boolean} animated */
  function draw(n, viewpoint, animated) {
    const step = steps[n];
    const scene = sceneOf(step, viewpoint ?? 0);
    if (animated) board.draw(scene);
    else board.jumpTo(scene);
    drawSides(step.after, scene.near);
    byId("review-link").setAttribute("href", withBase(review) + (n === linked ? cameFrom : places.hashOf(n)));
    const situation = { ...step.before, mover: step.before.mover ?? step.seat, dice: diceIn(step) };
    byId("analysis-link").setAttribute("href", analysisLink(situation));
  }

  if (linked !== null) history.replaceState(null, "", `#${linked}`);
  new ReplayControls(steps, { roundName: (n) => t("Game {n}", { n }), actionsIn, draw, result });
}

/** @param {Ruleset} ruleset */
export async function replayTable(ruleset) {
  /** @type {TableRecord<TavlaEvent>} */
  const record = await fetchRecord();
  const { options } = record.setup;
  const start = ruleset.start(Number(options.length), options);
  showReplay(stepsOf(record, start, ruleset.follow), `/t/${page.table}/review`);
}
