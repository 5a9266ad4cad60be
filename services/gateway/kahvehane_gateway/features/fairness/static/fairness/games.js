// Each game's part in the verifier. A game's verifier.js registers it.

/** @type {Map<string, GameVerifier>} */
export const gameVerifiers = new Map();

/** @template S @template {AnyEvent} E @param {string} game @param {GameVerifier<S, E>} verifier */
export const registerVerifier = (game, verifier) => gameVerifiers.set(game, verifier);
