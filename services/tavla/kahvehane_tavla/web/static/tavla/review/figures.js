// Numbers as the reader's language writes them.

export { sizeName } from "../../common/reviews.js";

const language = document.documentElement.lang;

/** @param {number} share */
export const percent = (share, digits = 0) =>
  share.toLocaleString(language, { style: "percent", maximumFractionDigits: digits });

/** @param {number} share */
export const gain = (share, digits = 0) =>
  share
    .toLocaleString(language, { style: "percent", maximumFractionDigits: digits, signDisplay: "exceptZero" })
    .replace(/[-+]/, (sign) => `${sign === "-" ? "−" : sign}\u2060`); // a word joiner keeps it with its number

/** @param {number} number */
export const decimal = (number) => number.toLocaleString(language, { maximumFractionDigits: 1 });

/** @param {number} number */
export const equity = (number) =>
  number
    .toLocaleString(language, { minimumFractionDigits: 3, maximumFractionDigits: 3, signDisplay: "exceptZero" })
    .replace("-", "−");

/** Luck or a mistake's cost: a share of a match, or points if there is none. @param {number} worth @param {number} length */
export const stake = (worth, length, digits = 0) => (length ? gain(worth, digits) : equity(worth));
