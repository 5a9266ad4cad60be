// Choosing one's own face. A choice is saved at once.

import { call, onSubmit } from "../common/api.js";
import { byId } from "../common/dom.js";

/** @param {(player: {id: string, name: string, avatar: string}) => void} [saved] */
export function wireAvatarPicker(saved) {
  const form = /** @type {HTMLFormElement} */ (byId("avatars"));
  const choice = () => new FormData(form).get("avatar");
  form.onchange = () => form.requestSubmit();
  onSubmit(form, async () => {
    // Another may be chosen while the last is being saved.
    for (let sent = null; sent !== choice();) {
      sent = choice();
      const player = await call("PUT", "/api/me/avatar", { avatar: sent });
      saved?.(player);
    }
  });
}
