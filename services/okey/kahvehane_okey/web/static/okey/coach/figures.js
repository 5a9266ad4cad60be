// Values as the reader's language writes them: in okey a chance of winning the hand, and in 101 points.

import { scoreText, tn } from "../../common/words.js";

/** @typedef {Advice["position"]["game"]} Ruleset */

const language = document.documentElement.lang;

/** @param {number} share */
export const percent = (share) => share.toLocaleString(language, { style: "percent" });

/** @param {number} value @param {Ruleset} game */
export function valueText(value, game) {
  const points = Math.round(value);
  return game === "okey" ? percent(value) : tn("{n} point", "{n} points", Math.abs(points), { n: scoreText(points) });
}

/** What was gained or lost. More is better. @param {number} change @param {Ruleset} game */
export function changeText(change, game) {
  const style = game === "okey" ? "percent" : "decimal";
  return change
    .toLocaleString(language, { style, maximumFractionDigits: 0, signDisplay: "exceptZero" })
    .replace("-", "−");
}

/** For a sentence that begins with a tile's name. @param {string} words */
export const capitalised = (words) => words.charAt(0).toLocaleUpperCase(language) + words.slice(1);
