// The derivation of scheme kahvehane/1, with nothing but the browser's own Web Crypto.

/** @param {string} hex */
function bytesOf(hex) {
  return Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

/** The commitment to a seed: SHA-256 of its bytes. @param {string} seed */
export async function commitmentTo(seed) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytesOf(seed)));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * All of one table's luck. The result takes a label and some bounds, and gives a number below each bound.
 * @param {string} seed @param {string} table @param {string[]} contributions in seat order
 */
export async function luckOf(seed, table, contributions) {
  const key = await crypto.subtle.importKey("raw", bytesOf(seed), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);

  /** @param {string} label @param {number[]} bounds */
  return async function draw(label, bounds) {
    /** @type {number[]} */
    const numbers = [];
    for (let block = 0; numbers.length < bounds.length; block++) {
      const message = `kahvehane/1|${table}|${contributions.join(",")}|${label}|${block}`;
      for (const byte of new Uint8Array(await crypto.subtle.sign("HMAC", key, new TextEncoder().encode(message)))) {
        const bound = bounds[numbers.length];
        // Bytes past the last whole multiple would favour small numbers, so they are passed over.
        if (bound && byte < 256 - (256 % bound)) numbers.push(byte % bound);
      }
    }
    return numbers;
  };
}

/** Roll number `n`, counting from 0. @param {Awaited<ReturnType<typeof luckOf>>} draw @param {number} n */
export async function deriveRoll(draw, n) {
  return (await draw(`roll:${n}`, [6, 6])).map((number) => number + 1);
}
