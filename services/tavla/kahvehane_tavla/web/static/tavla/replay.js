// A finished match on the live table's board.

import { byId, setText } from "../common/dom.js";
import { t } from "../common/words.js";
import { ReplayControls, fetchRecord, page } from "../replay/controls.js";
import { stepsOf } from "../replay/steps.js";
import { Board } from "./board.js";
import { followMatch, newMatch, seenBy } from "./match.js";
import { howWon, outOf, written, writtenRoll } from "./notation.js";
import { diceOf, pips } from "./rules.js";

const record = await fetchRecord();
const steps = stepsOf(record, newMatch(record.setup.options.length), followMatch);
const board = new Board(byId("room"), () => localStorage.getItem("prefer-mirrored") === "yes");

/** @param {Step<Match>} step */
const playIn = (step) => step.events.find((event) => event.type === "played");

/** @param {TableEvent} event @param {Step<Match>} step @returns {ReplayAction[]} */
function actionsIn(event, { before }) {
  const { seat } = event;
  switch (event.type) {
    case "played":
      return [{ seat, text: `${writtenRoll(before.dice ?? [])}: ${written(event.moves) || t("cannot move")}` }];
    case "game_won": {
      const won = { seat, text: `${t("won the game")} (${howWon(/** @type {any} */ (event))})` };
      return event.how === "resigned" ? [{ seat: 1 - seat, text: t("resigned the game") }, won] : [won];
    }
    case "forfeited":
      return [{ seat, text: event.reason === "timeout" ? t("ran out of time") : t("resigned the match") }];
    case "resignation_offered":
      return [{ seat, text: t("offered 1 point") }];
    case "offer_declined":
      return [{ seat, text: t("declined the offer") }];
    default:
      return [];
  }
}

/** @param {number} n @param {number | null} viewpoint @param {boolean} animated */
function draw(n, viewpoint, animated) {
  const near = viewpoint ?? 0;
  const { seat, before, after } = steps[n];
  const played = playIn(steps[n]);
  const dice = before.dice ? diceOf(before.dice) : [];
  const sketches = played
    ? [{ kind: /** @type {const} */ ("plain"), seat, from: seenBy(before.sides, seat), moves: played.moves }]
    : [];
  const scene = {
    sides: after.sides,
    near,
    thrown: { dice, unused: dice, seat },
    last: null,
    sources: [],
    landings: [],
    sketches,
    numberedFor: seat,
  };
  if (animated) board.draw(scene);
  else board.jumpTo(scene);
  for (const [id, each] of Object.entries({ near, far: 1 - near })) {
    const part = (/** @type {string} */ name) => /** @type {HTMLElement} */ (byId(id).querySelector(name));
    part(".swatch").className = `swatch seat-${each}`;
    setText(part("bdi"), page.names[each]);
    setText(part(".pips"), String(pips(after.sides[each])));
    setText(part("b"), `${after.score[each]}${outOf(after, each)}`);
  }
  // The review counts only the turns in which something was played.
  const reviewed = steps.slice(0, n + 1).filter(playIn).length;
  byId("review-link").setAttribute("href", `/t/${page.table}/review#${Math.max(1, reviewed)}`);
}

if (location.hash.startsWith("#play-")) {
  const plays = steps.flatMap((step, n) => (playIn(step) ? [n] : []));
  history.replaceState(null, "", `#${plays[parseInt(location.hash.slice(6)) - 1] ?? 0}`);
}

new ReplayControls(steps, {
  roundName: (n) => t("Game {n}", { n }),
  actionsIn,
  draw,
});
