// Waiting, for the sake of the eye.

const calm = matchMedia("(prefers-reduced-motion: reduce)");

export const motionWanted = () => !calm.matches && !document.hidden;

/** @param {number} milliseconds @returns {Promise<void>} */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
