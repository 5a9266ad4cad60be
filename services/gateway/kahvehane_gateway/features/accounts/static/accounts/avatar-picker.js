// Choosing one's own face. A choice is saved at once.

import { call, saveOnChange } from "../common/api.js";
import { byId } from "../common/dom.js";

/** @param {(player: {id: string, name: string, avatar: string}) => void} [saved] */
export function wireAvatarPicker(saved) {
  const form = /** @type {HTMLFormElement} */ (byId("avatars"));
  saveOnChange(form, async () => {
    const player = await call("PUT", "/api/me/avatar", { avatar: new FormData(form).get("avatar") });
    saved?.(player);
  });
}
