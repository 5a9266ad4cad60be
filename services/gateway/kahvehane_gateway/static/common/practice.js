// Trying errors again, one after another, in any game.

import { showAlert } from "./api.js";
import { byId, setText } from "./dom.js";
import { Refused } from "./refusals.js";
import { t } from "./words.js";

/**
 * A game's page extends this, and `runPractice` begins it.
 * @template Attempt, Judgement @template {{judge(attempt: Attempt): Promise<Judgement>}} Exercise
 */
export class BasePractice {
  at = 0;
  #isJudging = false;
  #isJudged = false;
  #rightAnswers = 0;
  #exercises;

  /** @param {Exercise[]} exercises */
  constructor(exercises) {
    this.#exercises = exercises;
    byId("next").onclick = () => this.go(this.at + 1);
  }

  get exercise() {
    return this.#exercises[this.at];
  }

  /** Show the exercise, unanswered. */
  pose() {}

  /** Says whether it was right. @param {Attempt} _attempt @param {Judgement} _judgement */
  showJudgement(_attempt, _judgement) {
    return false;
  }

  /** The attempt was refused, and another may be made. */
  reopen() {}

  /** @param {number} n */
  go(n) {
    const count = this.#exercises.length;
    if (n === count) return finish(t("You found {right} of {count}.", { right: this.#rightAnswers, count }));
    this.at = n;
    this.#isJudged = false;
    setText(byId("place"), `${n + 1} / ${count}`);
    this.#showState();
    this.pose();
  }

  /** @param {Attempt} attempt */
  async answer(attempt) {
    if (this.#isJudging || this.#isJudged) return;
    this.#isJudging = true;
    setText(byId("fault"), "");
    this.#showState();
    try {
      const judgement = await this.exercise.judge(attempt);
      this.#rightAnswers += Number(this.showJudgement(attempt, judgement));
      this.#isJudged = true;
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      showAlert(byId("fault"), error.message);
      this.reopen();
    }
    this.#isJudging = false;
    this.#showState();
    if (this.#isJudged) byId("next").focus({ preventScroll: true });
  }

  #showState() {
    byId("answers").hidden = this.#isJudged;
    byId("answers").ariaBusy = String(this.#isJudging);
    byId("judged").hidden = !this.#isJudged;
  }
}

/** @template E @param {Promise<E[]>} loading @param {new (exercises: E[]) => {go(n: number): void}} Practice */
export async function runPractice(loading, Practice) {
  const nothing = t("There is nothing to practise now.");
  try {
    const exercises = await loading;
    if (!exercises.length) return finish(nothing);
    byId("finished").hidden = true;
    byId("practising").hidden = false;
    new Practice(exercises).go(0);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    finish(error.code === "no_session" ? nothing : error.message);
  }
}

/** @param {string} words */
function finish(words) {
  byId("practising").hidden = true;
  byId("finished").hidden = false;
  setText(byId("finished-words"), words);
}
