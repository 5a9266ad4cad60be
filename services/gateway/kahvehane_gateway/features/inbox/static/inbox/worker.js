// The service worker. It shows a push message and opens its page; it caches nothing.
// It is served as /worker.js, after a line that defines WORDS in the reader's language.

const worker = /** @type {any} */ (self);

/** The full address of a path within the site, which is the worker's scope. @param {string} path */
const withBase = (path) => new URL(`.${path}`, worker.registration.scope).href;

worker.addEventListener("push", (/** @type {any} */ event) => {
  const push = event.data.json();
  const { says, address } = WORDS.kinds[push.kind] ?? { says: {}, address: "/inbox" }; // a kind newer than this worker
  /** @type {Record<string, string>} */
  const blanks = {
    name: push.names.map((/** @type {string} */ name) => name || WORDS.erased).join(", ") || WORDS.nobody,
    partner: push.partner ?? WORDS.erased,
    title: push.title ?? WORDS.untitled,
    subject: push.subject ?? push.table,
  };
  const filled = (/** @type {string} */ text) => text.replace(/{(\w+)}/g, (_, blank) => blanks[blank]);
  const body = filled(says[push.case ?? push.verdict ?? ""] ?? "");
  const options = { body, icon: WORDS.icon, tag: blanks.subject, data: withBase(filled(address)), renotify: true };
  event.waitUntil(worker.registration.showNotification(WORDS.site, options));
});

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  const address = new URL(event.notification.data ?? withBase("/inbox"), location.origin).href;
  const show = async () => {
    const open = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
    await (open.find((/** @type {any} */ tab) => tab.url === address)?.focus() ?? worker.clients.openWindow(address));
  };
  event.waitUntil(show());
});
