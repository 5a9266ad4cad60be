// Whether the site signed a record.

import { noble } from "../vendor/noble.js";

/** RFC 8785, which for ASCII keys and whole numbers is sorted keys and no spaces. @param {unknown} value */
export const canonical = (value) =>
  JSON.stringify(value, (_, each) =>
    each && typeof each === "object" && !Array.isArray(each)
      ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1)))
      : each,
  );

/** @param {TableRecord} record @param {string[]} keys the site's public keys @returns {Fault | null} */
export function faultInSignature({ signature, ...signed }, keys) {
  if (!signature) return { kind: "unsigned" };
  if (!keys.includes(signature.key)) return { kind: "key" };
  const message = new TextEncoder().encode(canonical(signed));
  const holds =
    /^[0-9a-f]{128}$/.test(signature.value) &&
    noble.ed25519.verify(noble.hexToBytes(signature.value), message, noble.hexToBytes(signature.key));
  return holds ? null : { kind: "signature" };
}
