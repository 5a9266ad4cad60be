// Reading whichever kind of id was pasted, or stands in a link.

import { t } from "../../common/words.js";
import { fromGnubgId } from "./gnubg-id.js";
import { LONGEST_MATCH, whyImpossible } from "./situation.js";
import { fromXgid } from "./xgid.js";

const XGID_IN_TEXT = /(?<![-a-zA-Z])[-a-zA-Z]{26}:[-:\w]*/;
const AFTER_A_BEAVER = /^[^:]*(?::[^:]*){3}:[BR]:/;

/** Messaging apps escape a link's signs. @param {string} hash */
export const idInLink = (hash) =>
  hash.slice(1).replace(/%([2-7][\dA-F])/gi, (_, code) => String.fromCharCode(parseInt(code, 16)));

/** @param {string} text @returns {{situation: Situation, notes: string[]} | {fault: string}} */
export function readId(text) {
  const [xgid = ""] = text.match(XGID_IN_TEXT) ?? [];
  const isXgid = xgid || /XGID/i.test(text); // a piece of one can look like the other kind
  const found = isXgid ? fromXgid(xgid) : fromGnubgId(text);
  if (!found) {
    if (AFTER_A_BEAVER.test(xgid)) return { fault: t("The answer to a beaver or a raccoon cannot be analysed.") };
    if (isXgid) return { fault: t("This XGID is cut short, or has a field that cannot be read.") };
    return { fault: t("That is neither an XGID nor a whole GNU Backgammon id.") };
  }
  const { notes, ...situation } = found;
  const fault = whyImpossible(situation);
  if (fault) return { fault };
  if (situation.length - Math.min(...situation.score) > LONGEST_MATCH) {
    notes.push(t("Whoever needs more than {n} points is taken to need {n}.", { n: LONGEST_MATCH }));
  }
  return { situation, notes };
}
