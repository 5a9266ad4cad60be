// The review's page: it waits for the review, then lets any turn be looked at on the board.

import { showInAddress } from "../../common/address.js";
import { withBase } from "../../common/base-path.js";
import { byId, inputById, setText } from "../../common/dom.js";
import { storedPreference } from "../../common/preferences.js";
import { openReview } from "../../common/reviews.js";
import { t } from "../../common/words.js";
import { Board } from "../board.js";
import { seenBy } from "../match.js";
import { cubeActionName, written } from "../notation.js";
import "../refusals.js";
import { sceneAt } from "../study/scene.js";
import { analysisLink } from "../study/xgid.js";
import { percent, sizeName, stake } from "./figures.js";
import { Graph } from "./graph.js";
import { Places } from "./places.js";
import { isAnswer, replayAddress, reviewPath, situationOf } from "./source.js";
import { drawSeat, drawVerdict } from "./summary.js";

/** @type {{near: number, names: string[], length: number, source: ReviewSource}} */
const { near, names, length, source } = JSON.parse(byId("page").textContent ?? "");

/** @param {number} seat */
const practiceLink = (seat) =>
  withBase(`/tavla/practice?${new URLSearchParams({ ...source, seat: `${seat}`, length: `${length}` })}`);

/** @param {ReviewedTurn} turn */
function headline(turn) {
  const name = names[turn.seat];
  if (!turn.cube_decision) return t("{name} rolled {dice}", { name, dice: turn.dice.join("-") });
  return isAnswer(turn) ? t("{name} was doubled", { name }) : t("{name} could double", { name });
}

/** @param {ReviewedTurn} turn @param {number} n @param {number} count */
function describe(turn, n, count) {
  const { game, score, moves, best, size, choices, cube_decision: cube } = turn;
  const from = seenBy(turn.sides, turn.seat);
  const standing = `${score[near]}–${score[1 - near]}`;
  setText(byId("place"), t("Turn {n} of {count} · game {game} · {standing}", { n: n + 1, count, game, standing }));
  setText(byId("roll"), headline(turn));
  byId("luck-row").hidden = !!cube;
  setText(byId("luck"), stake(turn.luck, length, 1));
  const rank = { rank: turn.better_rolls + 1, rolls: turn.opening ? 15 : 21 };
  setText(byId("rank"), t("roll {rank} of {rolls}, best first", rank));
  setText(byId("played"), cube ? cubeActionName(cube.chosen) : written(moves, from) || t("cannot move"));
  setText(byId("better-label"), cube ? t("Better") : t("Better, in green on the board"));
  setText(byId("better"), cube ? cubeActionName(cube.best) : written(best, from));
  byId("better-row").hidden = !turn.loss;
  const fine = choices === 1 ? t("Forced") : turn.loss ? t("Good") : t("Best play");
  setText(byId("size"), size ? `${sizeName(size)} ${stake(-turn.cost, length, 1)}` : fine);
  byId("size").className = `size ${size ?? "fine"}`;
  setText(byId("chances"), percent(near ? 1 - turn.chances : turn.chances));
}

/** @param {Review} review */
function show(review) {
  const { turns } = review;
  const board = new Board(byId("room"), () => storedPreference("mirrored"));
  const graph = new Graph(byId("graph"), turns, near, go);
  const places = new Places(turns.map((turn) => [!turn.cube_decision ? "play" : isAnswer(turn) ? "answer" : "cube"]));
  let at = 0;

  /** @param {number} n */
  function go(n) {
    at = Math.max(0, Math.min(turns.length - 1, n));
    const turn = turns[at];
    const { sides, seat, moves, best, loss, size } = turn;
    const from = seenBy(sides, seat);
    /** @type {import("../arrows.js").Sketch[]} */
    const sketches = [{ kind: size ? "worse" : "plain", seat, from, moves }];
    if (loss) sketches.push({ kind: "better", seat, from, moves: best });
    const situation = situationOf(turn, length);
    board.jumpTo({ ...sceneAt(situation, near, isAnswer(turn)), sketches });
    describe(turn, at, turns.length);
    graph.pointAt(at);
    showInAddress(at + 1);
    byId("replay-link").setAttribute("href", replayAddress(source) + places.hashOf(at));
    byId("analysis-link").setAttribute("href", analysisLink(situation));
    Object.assign(byId("retry-link"), { hidden: !size, href: `${practiceLink(seat)}#${at + 1}` });
    inputById("earlier").disabled = at === 0;
    inputById("later").disabled = at === turns.length - 1;
    for (const row of document.querySelectorAll("[data-turn]"))
      row.ariaCurrent = String(row.getAttribute("data-turn") === String(at));
  }

  drawVerdict(review, names, length);
  for (const seat of [0, 1]) drawSeat(review, seat, { length, go, practice: practiceLink(seat) });
  byId("earlier").onclick = () => go(at - 1);
  byId("later").onclick = () => go(at + 1);
  addEventListener("keydown", ({ key, altKey }) => {
    if (!altKey && (key === "ArrowLeft" || key === "ArrowRight")) go(key === "ArrowLeft" ? at - 1 : at + 1);
  });
  const ownCosts = turns.map((turn) => (turn.seat === near ? turn.cost : 0));
  const [, number] = location.hash.match(/^#([1-9]\d*)/) ?? [];
  go(number ? Number(number) - 1 : (places.stepAt(location.hash) ?? ownCosts.indexOf(Math.max(...ownCosts))));
}

await openReview(reviewPath(source), show);
