// Switches that this browser remembers. Each is a checkbox with the id `prefer-<name>`.

import { inputById } from "./dom.js";
import { localStore } from "./storage.js";

/** @param {string} name */
export const prefers = (name) => inputById(`prefer-${name}`).checked;

/** For a page that may not have the checkbox. @param {string} name @param {boolean} [byDefault] */
export function storedPreference(name, byDefault = false) {
  const stored = localStore.getItem(`prefer-${name}`);
  return stored ? stored === "yes" : byDefault;
}

/** @param {string} name @param {() => void} [changed] */
export function remember(name, changed) {
  const box = inputById(`prefer-${name}`);
  box.checked = storedPreference(name, box.checked);
  box.addEventListener("change", () => {
    localStore.setItem(box.id, box.checked ? "yes" : "no");
    changed?.();
  });
}
