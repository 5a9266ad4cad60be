// Asking for Web Push on this device, and giving it up.

import { call } from "../common/api.js";
import { Refused } from "../common/refusals.js";

export const canPush = "serviceWorker" in navigator && "PushManager" in window;

export async function subscription() {
  const registration = canPush ? await navigator.serviceWorker.getRegistration() : undefined;
  return (await registration?.pushManager.getSubscription()) ?? null;
}

export async function subscribe() {
  if ((await Notification.requestPermission()) !== "granted") throw new Refused("push_forbidden");
  await navigator.serviceWorker.register("/worker.js");
  const { pushManager } = await navigator.serviceWorker.ready;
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
