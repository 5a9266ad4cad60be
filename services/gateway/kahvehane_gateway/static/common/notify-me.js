// Offering Web Push where somebody is about to wait for others.

import { canPush, subscribe, subscription } from "../inbox/push.js";
import { onSubmit } from "./api.js";

/** @type {WeakSet<Element>} */
const wired = new WeakSet();

export async function offerPush() {
  if (!canPush || Notification.permission === "denied" || (await subscription())) return;
  const forms = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".notify-me"));
  for (const form of [...forms].filter((each) => !wired.has(each))) {
    wired.add(form);
    form.hidden = false;
    onSubmit(form, async () => {
      await subscribe();
      for (const each of forms) each.hidden = true;
    });
  }
}
