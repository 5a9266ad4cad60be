// The browser's storage, with keys of this site's own, since other sites may share its origin.

import { BASE_PATH } from "./base-path.js";

/** @param {() => Storage} storage asked for only when used, because a browser may withhold it from a frame */
function ownPartOf(storage) {
  const prefix = BASE_PATH && `${BASE_PATH} `;
  return {
    getItem: (/** @type {string} */ key) => storage().getItem(prefix + key),
    setItem: (/** @type {string} */ key, /** @type {string} */ value) => storage().setItem(prefix + key, value),
    removeItem: (/** @type {string} */ key) => storage().removeItem(prefix + key),
  };
}

export const localStore = ownPartOf(() => localStorage);
export const sessionStore = ownPartOf(() => sessionStorage);
