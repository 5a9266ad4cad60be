// Waiting, for the sake of the eye.

import { PREFERENCES } from "./layouts.js";

const calm = matchMedia(PREFERENCES.calm);

export const motionWanted = () => !calm.matches && !document.hidden;

/** @param {number} milliseconds @returns {Promise<void>} */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
