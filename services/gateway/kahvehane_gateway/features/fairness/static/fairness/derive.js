// The derivation of scheme kahvehane/1. It does not use Web Crypto, which browsers withhold on plain HTTP.

import { noble } from "../vendor/noble.js";

/** The commitment to a seed: SHA-256 of its bytes. @param {string} seed */
export const commitmentTo = (seed) => noble.bytesToHex(noble.sha256(noble.hexToBytes(seed)));

/**
 * All of one table's luck. The result takes a label and some bounds, and gives a number below each bound.
 * @param {string} seed @param {string} table @param {string[]} contributions in seat order
 */
export function luckOf(seed, table, contributions) {
  const key = noble.hexToBytes(seed);

  /** @param {string} label @param {number[]} bounds */
  return function draw(label, bounds) {
    /** @type {number[]} */
    const numbers = [];
    for (let block = 0; numbers.length < bounds.length; block++) {
      const message = `kahvehane/1|${table}|${contributions.join(",")}|${label}|${block}`;
      for (const byte of noble.hmac(noble.sha256, key, new TextEncoder().encode(message))) {
        const bound = bounds[numbers.length];
        // Bytes past the last whole multiple would favour small numbers, so they are passed over.
        if (bound && byte < 256 - (256 % bound)) numbers.push(byte % bound);
      }
    }
    return numbers;
  };
}

/** Roll number `n`, counting from 0. @param {Draw} draw @param {number} n */
export function deriveRoll(draw, n) {
  return draw(`roll:${n}`, [6, 6]).map((number) => number + 1);
}
