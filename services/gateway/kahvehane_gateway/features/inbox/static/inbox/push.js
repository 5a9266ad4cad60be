// Asking for Web Push on this device, and giving it up.

import { call } from "../common/api.js";
import { withBase } from "../common/base-path.js";
import { Refused } from "../common/refusals.js";

export const canPush = "serviceWorker" in navigator && "PushManager" in window;

export async function subscription() {
  const registration = canPush ? await navigator.serviceWorker.getRegistration() : undefined;
  // Until this site has a worker, the browser gives that of a site further up the path.
  if (registration?.scope !== location.origin + withBase("/")) return null;
  return registration.pushManager.getSubscription();
}

/** `serviceWorker.ready` may also give another site's. */
async function activeRegistration() {
  const registration = await navigator.serviceWorker.register(withBase("/worker.js"));
  while (!registration.active) {
    const worker = registration.installing ?? registration.waiting;
    if (!worker) throw new Refused("push_failed");
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
  return registration;
}

export async function subscribe() {
  if ((await Notification.requestPermission()) !== "granted") throw new Refused("push_forbidden");
  const { pushManager } = await activeRegistration();
  const { key } = await call("GET", "/api/push-key");
  const made = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key }).catch(() => {
    throw new Refused("push_failed");
  });
  await call("PUT", "/api/me/push", made.toJSON()).catch(async (refusal) => {
    await made.unsubscribe();
    throw refusal;
  });
}

/** The site learns of it from the push service, the next time that it sends. */
export async function unsubscribe() {
  await (await subscription())?.unsubscribe();
}
