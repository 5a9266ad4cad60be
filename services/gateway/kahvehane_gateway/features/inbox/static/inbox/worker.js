// The service worker. It shows a push message and opens its table; it caches nothing.
// It is served as /worker.js, after a line that defines WORDS in the reader's language.

const worker = /** @type {any} */ (self);

worker.addEventListener("push", (/** @type {any} */ event) => {
  /** @type {{kind: string, table: string, verdict: string | null, reason?: string, names: string[]}} */
  const { kind, table, verdict, reason, names } = event.data.json();
  const others = names.map((name) => name || WORDS.erased).join(", ");
  const about = reason === "declined" ? reason : (verdict ?? kind);
  const body = WORDS[names.length ? about : "alone"].replace("{name}", () => others);
  const { site, icon } = WORDS;
  event.waitUntil(worker.registration.showNotification(site, { body, icon, tag: table, renotify: true }));
});

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  const address = new URL(`/t/${event.notification.tag}`, location.origin).href;
  const show = async () => {
    const open = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
    await (open.find((/** @type {any} */ tab) => tab.url === address)?.focus() ?? worker.clients.openWindow(address));
  };
  event.waitUntil(show());
});
