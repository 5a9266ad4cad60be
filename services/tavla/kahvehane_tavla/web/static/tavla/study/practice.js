// Trying errors again on the board, one after another.

import { byId, element, inputById, setText } from "../../common/dom.js";
import { storedPreference } from "../../common/preferences.js";
import { Refused } from "../../common/refusals.js";
import { t } from "../../common/words.js";
import { Board } from "../board.js";
import { Hand } from "../hand.js";
import { handleKeys } from "../keyboard.js";
import { seenBy } from "../match.js";
import { cubeActionName, written, writtenRoll } from "../notation.js";
import { handlePointer } from "../pointer.js";
import "../refusals.js";
import { equity, sizeName } from "../review/figures.js";
import { Staging } from "../staging.js";
import { reviewedExercises, todaysExercises } from "./exercises.js";
import { resultsOf } from "./results.js";
import { sceneAt } from "./scene.js";
import { analysisLink } from "./xgid.js";

/** @type {CubeAction[]} */
const CUBE_ACTIONS = ["roll", "double", "take", "drop"];

/** @param {Situation} situation @param {number} seat */
function circumstances({ length, score, cube, crawford }, seat) {
  const needs = { mine: length - score[seat], theirs: length - score[1 - seat] };
  const standing = length ? t("You need {mine}, and your opponent {theirs}.", needs) : t("No match score.");
  const rules = !cube ? t("Turkish tavla.") : crawford ? t("Crawford game: no doubling.") : "";
  return `${standing} ${rules}`;
}

class Practice {
  #board = new Board(byId("room"), () => storedPreference("mirrored"));
  #hand = new Hand(
    () => this.#draw(),
    (staging) => this.#answer({ moves: staging.moves }),
  );
  /** What is drawn once the attempt has been judged. @type {import("../arrows.js").Sketch[] | null} */
  #sketches = null;
  #isJudging = false;
  #at = 0;
  #rightAnswers = 0;
  #exercises;

  /** @param {Exercise[]} exercises */
  constructor(exercises) {
    this.#exercises = exercises;
    handlePointer(this.#board, this.#hand, () => this.#seat);
    handleKeys(this.#board, this.#hand);
    byId("undo").onclick = () => this.#hand.undo();
    byId("confirm").onclick = () => this.#hand.confirm();
    for (const action of CUBE_ACTIONS) byId(action).onclick = () => this.#answer({ cube: action });
    byId("next").onclick = () => this.#go(this.#at + 1);
    this.#go(0);
  }

  get #exercise() {
    return this.#exercises[this.#at];
  }

  get #seat() {
    const { situation, answering } = this.#exercise;
    return answering ? 1 - situation.mover : situation.mover;
  }

  /** @param {number} n */
  #go(n) {
    const count = this.#exercises.length;
    if (n === count) return finish(t("You found {right} of {count}.", { right: this.#rightAnswers, count }));
    this.#at = n;
    const { situation, answering } = this.#exercise;
    const { dice, sides, mover } = situation;
    this.#hand.staging = dice && new Staging(n, seenBy(sides, mover), dice);
    this.#sketches = null;
    const question = answering ? t("You are doubled. Take, or pass?") : t("Double, or roll?");
    setText(byId("place"), `${n + 1} / ${count}`);
    setText(byId("question"), dice ? t("How do you play {roll}?", { roll: writtenRoll(dice) }) : question);
    setText(byId("circumstances"), circumstances(situation, this.#seat));
    byId("analysis-link").setAttribute("href", analysisLink(situation));
    this.#draw();
  }

  #draw() {
    const { situation, answering } = this.#exercise;
    const { staging, open, routes } = this.#hand;
    const scene = sceneAt(situation, this.#seat, answering);
    if (staging) {
      scene.sides = seenBy(staging.position, this.#seat);
      scene.thrown = { dice: staging.dice, unused: staging.complete ? [] : staging.unused, seat: this.#seat };
    }
    const sketches = this.#sketches ?? [];
    this.#board.draw({ ...scene, sources: open?.sources ?? [], landings: [...routes.keys()], sketches });
    this.#board.dice.button.disabled = !open;
    this.#board.dice.button.classList.toggle("complete", !!open?.complete);
    const shown = situation.dice ? ["undo", "confirm"] : answering ? ["take", "drop"] : ["roll", "double"];
    for (const id of ["undo", "confirm", ...CUBE_ACTIONS]) byId(id).hidden = !shown.includes(id);
    inputById("undo").disabled = !open?.moves.length;
    inputById("confirm").disabled = !open?.complete;
    byId("answers").hidden = !!this.#sketches;
    byId("answers").ariaBusy = String(this.#isJudging);
    byId("judged").hidden = !this.#sketches;
  }

  /** @param {Attempt} attempt */
  async #answer(attempt) {
    if (this.#isJudging) return;
    this.#isJudging = true;
    setText(byId("fault"), "");
    this.#draw();
    try {
      this.#showJudgement(attempt, await this.#exercise.judge(attempt));
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      setText(byId("fault"), error.message);
      if (this.#hand.staging) this.#hand.staging.sent = false;
    }
    this.#isJudging = false;
    this.#draw();
    if (this.#sketches) byId("next").focus({ preventScroll: true });
  }

  /** @param {Attempt} attempt @param {Analysis} analysis */
  #showJudgement(attempt, analysis) {
    const { loss, size, right } = /** @type {NonNullable<Analysis["attempt"]>} */ (analysis.attempt);
    const { situation, played, answering } = this.#exercise;
    const seat = this.#seat;
    const from = seenBy(situation.sides, seat);
    /** @param {Move[]} moves @param {boolean} isBest */
    const showPlay = (moves, isBest) => {
      this.#sketches = [{ kind: isBest ? "better" : "plain", seat, from, moves }];
      this.#draw();
    };
    /** @param {Attempt} each */
    const inWords = (each) => (each.cube ? cubeActionName(each.cube) : written(each.moves ?? []));
    this.#rightAnswers += Number(right);
    this.#hand.staging = null;
    const word = size ? sizeName(size) : !loss ? t("Best play") : right ? t("Good") : t("Nearly");
    const cost = loss ? t("It costs {loss} in equity.", { loss: equity(loss).slice(1) }) : "";
    const mark = element("span", `size ${size ?? (right ? "fine" : "slip")}`, word);
    byId("judgement").replaceChildren(mark, " ", element("b", "", inWords(attempt)), " ", cost);
    setText(byId("back-then"), t("In the match: {play}", { play: inWords(played) }));
    const whose = answering ? [element("p", "small", t("As your opponent, who doubled, sees it:"))] : [];
    byId("results").replaceChildren(...whose, ...resultsOf(analysis, showPlay));
    showPlay(analysis.plays[0]?.moves ?? [], true);
  }
}

/** @param {string} words */
function finish(words) {
  byId("practising").hidden = true;
  byId("finished").hidden = false;
  setText(byId("finished-words"), words);
}

try {
  const query = new URLSearchParams(location.search);
  const first = (parseInt(location.hash.slice(1)) || 1) - 1;
  const exercises = await (query.has("seat") ? reviewedExercises(query, first) : todaysExercises());
  if (exercises.length) {
    byId("finished").hidden = true;
    byId("practising").hidden = false;
    new Practice(exercises);
  } else {
    finish(t("There is nothing to practise now."));
  }
} catch (error) {
  if (!(error instanceof Refused)) throw error;
  finish(error.code === "no_session" ? t("There is nothing to practise now.") : error.message);
}
