// What the reviews of all games share: waiting for one, and the words for an error's size.

import { call } from "./api.js";
import { byId, setText } from "./dom.js";
import { Refused } from "./refusals.js";
import { sleep } from "./timing.js";
import { t, tn } from "./words.js";

/** @param {"slip" | "mistake" | "blunder"} size */
export const sizeName = (size) => ({ slip: t("Slip"), mistake: t("Mistake"), blunder: t("Blunder") })[size];

/** @param {string} path @param {(progress: Api["ReviewProgress"]) => void} onProgress @returns {Promise<any>} */
export async function fetchReview(path, onProgress) {
  for (;;) {
    const progress = await call("POST", path);
    if (progress.ready) return call("GET", path);
    onProgress(progress);
    await sleep(300);
  }
}

/** @param {Api["ReviewProgress"]} progress */
function showProgress({ done, turns, ahead }) {
  Object.assign(byId("progress"), { max: turns || 1, value: done });
  const queued = tn("{n} other match comes first.", "{n} other matches come first.", ahead);
  setText(byId("progress-words"), ahead && !done ? queued : t("{done} of {turns} turns", { done, turns }));
}

/** The page shows the progress until the review is ready, or else the refusal. @param {string} path @param {(review: any) => void} show */
export async function openReview(path, show) {
  try {
    const review = await fetchReview(path, showProgress);
    if (!review.turns.length) throw new Refused("no_review");
    byId("making").hidden = true;
    byId("review").hidden = false;
    show(review);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    byId("making").querySelector("h1")?.replaceChildren(t("Match review"));
    byId("progress").hidden = true;
    setText(byId("progress-words"), error.message);
  }
}
