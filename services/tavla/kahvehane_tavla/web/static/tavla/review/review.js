// The review's page: it waits for the review, then lets any turn be looked at on the board.

import { call } from "../../common/api.js";
import { showInAddress } from "../../common/address.js";
import { byId, inputById, setText } from "../../common/dom.js";
import { sleep } from "../../common/timing.js";
import { Refused } from "../../common/refusals.js";
import { t, tn } from "../../common/words.js";
import { Board } from "../board.js";
import { seenBy } from "../match.js";
import { written } from "../notation.js";
import { diceOf } from "../rules.js";
import { gain, percent, sizeName } from "./figures.js";
import { Graph } from "./graph.js";
import { drawSeat, drawVerdict } from "./summary.js";

/** @type {{table: string, near: number, names: string[]}} */
const { table, near, names } = JSON.parse(byId("page").textContent ?? "");

/** @returns {Promise<Review>} */
async function awaitReview() {
  const path = `/api/tables/${table}/review`;
  for (;;) {
    const { ready, done, turns, ahead } = await call("POST", path);
    if (ready) return call("GET", path);
    Object.assign(byId("progress"), { max: turns || 1, value: done });
    const queued = tn("{n} other match comes first.", "{n} other matches come first.", ahead);
    setText(byId("progress-words"), ahead && !done ? queued : t("{done} of {turns} turns", { done, turns }));
    await sleep(300);
  }
}

/** @param {ReviewedTurn} turn @param {number} n @param {number} count */
function describe(turn, n, count) {
  const { game, score, seat, dice, moves, best, size, choices } = turn;
  const standing = `${score[near]}–${score[1 - near]}`;
  setText(byId("place"), t("Turn {n} of {count} · game {game} · {standing}", { n: n + 1, count, game, standing }));
  setText(byId("roll"), t("{name} rolled {dice}", { name: names[seat], dice: dice.join("-") }));
  setText(byId("luck"), gain(turn.luck, 1));
  const rank = { rank: turn.better_rolls + 1, rolls: turn.opening ? 15 : 21 };
  setText(byId("rank"), t("roll {rank} of {rolls}, best first", rank));
  setText(byId("played"), written(moves) || t("cannot move"));
  setText(byId("better"), written(best));
  byId("better-row").hidden = !turn.loss;
  const fine = choices === 1 ? t("Forced") : turn.loss ? t("Good") : t("Best play");
  setText(byId("size"), size ? `${sizeName(size)} ${gain(-turn.cost, 1)}` : fine);
  byId("size").className = `size ${size ?? "fine"}`;
  setText(byId("chances"), percent(near ? 1 - turn.chances : turn.chances));
}

/** @param {Review} review */
function show(review) {
  const { turns } = review;
  const board = new Board(byId("room"), () => localStorage.getItem("prefer-mirrored") === "yes");
  const graph = new Graph(byId("graph"), turns, near, go);
  let at = 0;

  /** @param {number} n */
  function go(n) {
    at = Math.max(0, Math.min(turns.length - 1, n));
    const turn = turns[at];
    const { sides, seat, moves, best, loss, size } = turn;
    const from = seenBy(sides, seat);
    const dice = diceOf(turn.dice);
    /** @type {import("../arrows.js").Sketch[]} */
    const sketches = [{ kind: size ? "worse" : "plain", seat, from, moves }];
    if (loss) sketches.push({ kind: "better", seat, from, moves: best });
    board.jumpTo({
      sides,
      near,
      thrown: { dice, unused: dice, seat },
      last: null,
      sources: [],
      landings: [],
      sketches,
      numberedFor: seat,
    });
    describe(turn, at, turns.length);
    graph.pointAt(at);
    showInAddress(at + 1);
    byId("replay-link").setAttribute("href", `/t/${table}/replay#play-${at + 1}`);
    inputById("earlier").disabled = at === 0;
    inputById("later").disabled = at === turns.length - 1;
    for (const row of document.querySelectorAll("[data-turn]"))
      row.ariaCurrent = String(row.getAttribute("data-turn") === String(at));
  }

  drawVerdict(review, names);
  for (const seat of [0, 1]) drawSeat(review, seat, go);
  byId("earlier").onclick = () => go(at - 1);
  byId("later").onclick = () => go(at + 1);
  addEventListener("keydown", ({ key, altKey }) => {
    if (!altKey && (key === "ArrowLeft" || key === "ArrowRight")) go(key === "ArrowLeft" ? at - 1 : at + 1);
  });
  const ownCosts = turns.map((turn) => (turn.seat === near ? turn.cost : 0));
  const addressed = parseInt(location.hash.slice(1));
  go(addressed ? addressed - 1 : ownCosts.indexOf(Math.max(...ownCosts)));
}

try {
  const review = await awaitReview();
  if (!review.turns.length) throw new Refused("no_review");
  byId("making").hidden = true;
  byId("review").hidden = false;
  show(review);
} catch (error) {
  if (!(error instanceof Refused)) throw error;
  byId("progress").hidden = true;
  setText(byId("progress-words"), error.message);
}
