// The daily practice of okey and 101.

import { call } from "../../common/api.js";
import { byId, setText } from "../../common/dom.js";
import { BasePractice, runPractice } from "../../common/practice.js";
import { t } from "../../common/words.js";
import { ask, judge } from "./decision.js";

/** @typedef {{mistake: Api["Mistake"], judge(option: number): Promise<Api["Option"]>}} OkeyExercise */

/** @extends {BasePractice<number, Api["Option"], OkeyExercise>} */
class Practice extends BasePractice {
  pose() {
    const { mistake } = this.exercise;
    const names = [t("You"), t("On your right"), t("Opposite"), t("On your left")];
    setText(byId("when"), mistake.advice.position.game === "okey" ? "Okey" : "101 Okey");
    ask(mistake, names, (option) => this.answer(option));
    if (!this.at) return;
    byId("prompt").focus({ preventScroll: true });
    byId("decision").scrollIntoView();
  }

  /** @param {number} option @param {Api["Option"]} judgement */
  showJudgement(option, judgement) {
    judge(this.exercise.mistake, option);
    return judgement.is_right;
  }
}

/** @returns {Promise<OkeyExercise[]>} */
async function todaysExercises() {
  /** @type {Api["OkeyPractice"]} */
  const { problems } = await call("GET", "/api/okey/practice");
  return problems.map(({ id, mistake }) => ({
    mistake,
    judge: (option) => call("POST", `/api/okey/practice/${id}`, { option }),
  }));
}

await runPractice(todaysExercises(), Practice);
