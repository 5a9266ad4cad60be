// Trying errors again on the board, one after another.

import { byId, element, inputById, setText } from "../../common/dom.js";
import { BasePractice, runPractice } from "../../common/practice.js";
import { storedPreference } from "../../common/preferences.js";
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

/** @extends {BasePractice<Attempt, Analysis, Exercise>} */
class Practice extends BasePractice {
  #board = new Board(byId("room"), () => storedPreference("mirrored"));
  #hand = new Hand(
    () => this.#draw(),
    (staging) => this.answer({ moves: staging.moves }),
  );
  /** What is drawn once the attempt has been judged. @type {import("../arrows.js").Sketch[] | null} */
  #sketches = null;

  /** @param {Exercise[]} exercises */
  constructor(exercises) {
    super(exercises);
    handlePointer(this.#board, this.#hand, () => this.#seat);
    handleKeys(this.#board, this.#hand);
    byId("undo").onclick = () => this.#hand.undo();
    byId("confirm").onclick = () => this.#hand.confirm();
    for (const action of CUBE_ACTIONS) byId(action).onclick = () => this.answer({ cube: action });
  }

  get #seat() {
    const { situation, answering } = this.exercise;
    return answering ? 1 - situation.mover : situation.mover;
  }

  pose() {
    const { situation, answering } = this.exercise;
    const { dice, sides, mover } = situation;
    this.#hand.staging = dice && new Staging(this.at, seenBy(sides, mover), dice);
    this.#sketches = null;
    const question = answering ? t("You are doubled. Take, or pass?") : t("Double, or roll?");
    setText(byId("question"), dice ? t("How do you play {roll}?", { roll: writtenRoll(dice) }) : question);
    setText(byId("circumstances"), circumstances(situation, this.#seat));
    byId("analysis-link").setAttribute("href", analysisLink(situation));
    this.#draw();
  }

  #draw() {
    const { situation, answering } = this.exercise;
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
  }

  reopen() {
    if (this.#hand.staging) this.#hand.staging.sent = false;
    this.#draw();
  }

  /** @param {Attempt} attempt @param {Analysis} analysis */
  showJudgement(attempt, analysis) {
    const { loss, size, right } = /** @type {NonNullable<Analysis["attempt"]>} */ (analysis.attempt);
    const { situation, played, answering } = this.exercise;
    const seat = this.#seat;
    const from = seenBy(situation.sides, seat);
    /** @param {Move[]} moves @param {boolean} isBest */
    const showPlay = (moves, isBest) => {
      this.#sketches = [{ kind: isBest ? "better" : "plain", seat, from, moves }];
      this.#draw();
    };
    /** @param {Attempt} each */
    const inWords = (each) => (each.cube ? cubeActionName(each.cube) : written(each.moves ?? [], from));
    this.#hand.staging = null;
    const word = size ? sizeName(size) : !loss ? t("Best play") : right ? t("Good") : t("Nearly");
    const cost = loss ? t("It costs {loss} in equity.", { loss: equity(loss).slice(1) }) : "";
    const mark = element("span", `size ${size ?? (right ? "fine" : "slip")}`, word);
    byId("judgement").replaceChildren(mark, " ", element("b", "", inWords(attempt)), " ", cost);
    setText(byId("back-then"), t("In the match: {play}", { play: inWords(played) }));
    const whose = answering ? [element("p", "small", t("As your opponent, who doubled, sees it:"))] : [];
    byId("results").replaceChildren(...whose, ...resultsOf(analysis, showPlay, from));
    showPlay(analysis.plays[0]?.moves ?? [], true);
    return right;
  }
}

const query = new URLSearchParams(location.search);
const first = (parseInt(location.hash.slice(1)) || 1) - 1;
await runPractice(query.has("seat") ? reviewedExercises(query, first) : todaysExercises(), Practice);
