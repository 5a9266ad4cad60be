// Switches that this browser remembers. Each is a checkbox with the id `prefer-<name>`.

import { inputById } from "./dom.js";

/** @param {string} name */
export const prefers = (name) => inputById(`prefer-${name}`).checked;

/** @param {string} name @param {() => void} [changed] */
export function remember(name, changed) {
  const box = inputById(`prefer-${name}`);
  const stored = localStorage.getItem(box.id);
  if (stored) box.checked = stored === "yes";
  box.addEventListener("change", () => {
    localStorage.setItem(box.id, box.checked ? "yes" : "no");
    changed?.();
  });
}
