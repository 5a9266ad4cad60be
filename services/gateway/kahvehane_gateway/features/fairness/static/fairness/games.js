// Each game's part in the verifier. A game's verifier.js registers it.

/** @type {Map<string, GameVerifier>} */
export const gameVerifiers = new Map();

/** @param {string} game @param {GameVerifier} verifier */
export const registerVerifier = (game, verifier) => gameVerifiers.set(game, verifier);
