// The account page. Each form sends its fields to the route that it names.

import { call, onSubmit, randomHex, saveOnChange } from "../common/api.js";
import { withBase } from "../common/base-path.js";
import { byId, copyText, dialogById, element, inputById, setText } from "../common/dom.js";
import { Refused } from "../common/refusals.js";
import { sessionStore } from "../common/storage.js";
import { t } from "../common/words.js";
import { canPush, subscribe, subscription, unsubscribe } from "../inbox/push.js";
import { suspendReload } from "../news/feed.js";
import { wireAvatarPicker } from "./avatar-picker.js";

const LEAVING = ["sign-out", "sign-out-everywhere", "erase"];
const ARRIVING = ["sign-in", "register", "recover"];
const MAKING_SECRETS = ["register", "recover", "use-link", "change-password"];
// If an answer is lost, the same request with the same id gets the same session and recovery code.
const REQUEST_ID = randomHex(16);

/** @param {string} title @param {string} note @param {string} secret */
function showOnce(title, note, secret) {
  setText(byId("secret-title"), title);
  setText(byId("secret-note"), note);
  setText(byId("secret-text"), secret);
  const copy = byId("copy-secret");
  setText(copy, t("Copy"));
  copy.onclick = async () => {
    getSelection()?.selectAllChildren(byId("secret-text"));
    await copyText(secret);
    setText(copy, t("Copied"));
  };
  dialogById("secret").showModal();
  return new Promise((resolve) => (dialogById("secret").onclose = resolve));
}

/** @param {HTMLFormElement} form */
async function send(form) {
  const [method, path] = (form.dataset.route ?? "").split(" ");
  suspendReload(); // this may end the page's own session, and a reload would lose the answer
  const fields = Object.fromEntries(new FormData(form));
  if (MAKING_SECRETS.includes(form.id)) fields.id = REQUEST_ID;
  const answer = await call(method, path, method === "DELETE" ? undefined : fields).catch((error) => {
    const hasLeft = error instanceof Refused && error.code === "no_session" && LEAVING.includes(form.id);
    if (hasLeft && error.wasRepeated) return {}; // the first try took effect, and its answer was lost
    throw error;
  });
  if (answer.recovery_code) {
    const note = t("Write it down. If you forget your password it is the only way back in, and it is not shown again.");
    await showOnce(t("Your recovery code"), note, answer.recovery_code);
  }
  if (answer.label) await showOnce(t("Your new token"), t("Copy it now. It is not shown again."), answer.token);
  // Pushes belong to whoever was signed in, and the site forgets them with a password.
  if ([...LEAVING, "sign-in", "recover", "use-link", "change-password"].includes(form.id)) await unsubscribe();
  const back = new URLSearchParams(location.search).get("back")?.match(/^(\/[a-z0-9-]+)+$/)?.[0];
  if (ARRIVING.includes(form.id)) return location.assign(withBase(back ?? "/"));
  if (LEAVING.includes(form.id)) return location.assign(withBase("/"));
  if (form.id === "use-link") return location.assign(withBase("/account#linking"));
  if (form.id === "link") return location.assign(withBase("/oidc/start?purpose=link&back=/account"));
  sessionStore.setItem("saved", "yes");
  location.reload();
}

for (const form of document.forms) if (form.dataset.route) onSubmit(form, () => send(form));
if (sessionStore.getItem("saved")) setText(byId("done"), t("Saved."));
sessionStore.removeItem("saved");
document.getElementById(location.hash.slice(1))?.closest("details")?.setAttribute("open", "");

if (document.getElementById("notifications")) {
  wireAvatarPicker();
  onSubmit(byId("download"), async () => {
    const data = new Blob([JSON.stringify(await call("GET", "/api/me/data"), null, 2)], { type: "application/json" });
    Object.assign(element("a"), { href: URL.createObjectURL(data), download: "kahvehane.json" }).click();
  });

  const wanted = /** @type {HTMLFormElement} */ (byId("wanted"));
  const choice = () => Object.fromEntries([...wanted.querySelectorAll("input")].map((box) => [box.name, box.checked]));
  saveOnChange(wanted, () => call("PUT", "/api/me/notifications", choice()));

  const push = inputById("push");
  push.checked = !!(await subscription());
  push.disabled = !canPush;
  byId("no-push").hidden = canPush;
  push.onchange = () => push.form?.requestSubmit();
  onSubmit(byId("pushing"), () =>
    (push.checked ? subscribe() : unsubscribe()).finally(async () => (push.checked = !!(await subscription()))),
  );
}
