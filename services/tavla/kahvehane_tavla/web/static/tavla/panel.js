// The words and figures beside the board: players, score, pips and what is expected now.

import { byId, inputById, setText } from "../common/dom.js";
import { nameplate, setLabel } from "../common/seats.js";
import { forfeitWords } from "../common/sheets.js";
import { t, tn } from "../common/words.js";
import { nameOfRoll } from "./names.js";
import { howWon, outOf, written, writtenRoll } from "./notation.js";
import { BAR, pips } from "./rules.js";

/** @typedef {import("../common/table-client.js").TableClient} TableClient */
/** @typedef {import("./staging.js").Staging} Staging */

/** @param {TableClient} client @param {Match} match @param {Side[]} sides as shown @param {Staging | null} staging
 * @param {[string, string]} words */
export function drawPanel(client, match, sides, staging, [status, hint]) {
  const near = client.seat ?? 0;
  for (const [id, seat] of Object.entries({ near, far: 1 - near })) {
    const card = byId(id);
    const part = (/** @type {string} */ name) => /** @type {HTMLElement} */ (card.querySelector(name));
    card.classList.toggle("to-move", client.latest.turn?.seat === seat);
    part(".swatch").className = `swatch seat-${seat}`;
    part(".clock").dataset.clockOf = String(seat);
    card.classList.toggle("computer", !!client.table.seats[seat]?.computer);
    card.dataset.seat = String(seat);
    const { name, label, level } = nameplate(client, seat);
    setText(part(".name"), name);
    setText(part(".score b"), String(match.score[seat]));
    setText(part(".score span"), outOf(match, seat));
    setLabel(part(".guest"), label, level);
    part(".guest").hidden = !label;
    setText(part(".pips b"), String(pips(sides[seat])));
  }
  setText(byId("status"), status);
  setText(byId("hint"), hint);
  inputById("undo").disabled = !staging?.moves.length || staging.sent;
  inputById("confirm").disabled = !staging?.complete || staging.sent;
  byId("advise").hidden = !client.table.setup.practice;
  byId("room").classList.toggle("unnumbered", !client.table.setup.practice);
  const { turn } = client.table;
  const mayAsk = match.dice ? staging?.sent === false : turn?.seat === client.seat;
  inputById("advise").disabled = !mayAsk || !!turn?.forced;
  byId("controls").dataset.turn = staging && !staging.sent ? String(staging.turn) : "";
  byId("buttons").hidden = client.seat === null;
}

/** @param {TableClient} client @param {Match} match @param {Staging | null} staging @returns {[string, string]} */
export function statusWords(client, match, staging) {
  const { turn, phase, setup } = client.table;
  if (phase !== "playing") return [tn("Match to {n} point", "Match to {n} points", match.length), clockWords(setup)];
  if (match.mover === null)
    return match.last || match.won ? ["", ""] : [t("Opening roll"), t("The higher die starts.")];
  const name = client.nameOf(match.mover);
  if (!match.dice && !match.last) return [t("Opening roll"), t("{name} throws both dice afresh.", { name })];
  if (match.mover !== client.seat) {
    return [name, turn?.forced ? t("cannot move") : t("is playing")];
  }
  if (turn?.forced) return [t("You cannot move"), t("The turn passes.")];
  if (staging?.sent) return [t("Sending…"), ""];
  if (staging?.advised) return [t("Hint"), written(staging.moves, staging.start)];
  if (staging?.complete) return [t("Your turn"), t("Confirm your play.")];
  const onBar = staging?.position[0][BAR - 1];
  return [t("Your turn"), onBar ? t("Enter your hit checker.") : t("Tap or drag a checker.")];
}

/** @param {Table["setup"]} setup */
function clockWords({ timing, options, practice, correspondence }) {
  if (practice) return t("Against the computer");
  if (correspondence)
    return tn("Correspondence, {n} day a turn", "Correspondence, {n} days a turn", parseInt(`${options.clock}`));
  if (!timing.turn) return t("Fischer clock, {clock}", { clock: `${options.clock}` });
  return t("{turn} s a turn, {reserve} s in reserve", { turn: timing.turn / 1000, reserve: timing.reserve / 1000 });
}

/** @param {TableClient} client @param {Match} match @returns {[string, string] | null} */
export function gameResult(client, { won, score }) {
  if (!won) return null;
  const name = client.nameOf(won.seat);
  const how = howWon(won);
  const near = client.seat ?? 0;
  const title = won.seat === client.seat ? t("You won the game") : t("{name} won the game", { name });
  return [title, client.table.outcome ? how : `${how} · ${score[near]} – ${score[1 - near]}`];
}

/** Tell a screen reader what the eye sees on the board. @param {TableClient} client @param {Match} match */
export function announceRoll(client, { last, dice, mover }) {
  if (!dice || mover === null) return;
  const moves = last && written(last.moves);
  const played = last && moves ? t("{name} played {moves}.", { name: client.nameOf(last.seat), moves }) : "";
  const rolled = t("{name} rolled {dice}, {called}.", {
    name: client.nameOf(mover),
    dice: writtenRoll(dice),
    called: nameOfRoll(dice),
  });
  setText(byId("spoken"), `${played} ${rolled}`);
}

/** @param {TableClient} client @param {Match} match @param {Outcome} outcome @param {Placing[]} placings @returns {string[]} */
export function matchResult(client, match, { reason, scores }, placings) {
  const winner = placings.findIndex((each) => each.verdict === "won");
  const loser = 1 - winner;
  const near = client.seat ?? 0;
  const title =
    winner === client.seat ? t("You won the match!") : t("{name} won the match", { name: client.nameOf(winner) });
  const why = reason === "played" ? (gameResult(client, match)?.[1] ?? "") : forfeitWords(client, reason, loser);
  // The score of a match that was given up says nothing about who won it.
  return [title, why, scores[winner] >= match.length ? `${scores[near]} – ${scores[1 - near]}` : ""];
}
