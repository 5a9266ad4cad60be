// The HTTP API. Every request can be repeated safely, so an outage is simply waited out for a while.

import { withBase } from "./base-path.js";
import { sleep } from "./timing.js";
import { Refused } from "./refusals.js";
import { t } from "./words.js";

const RETRY_FOR = 15_000;
const RETRY_WHILE_BUSY_FOR = 120_000;

/** @param {number} bytes */
export function randomHex(bytes) {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (b) => b.toString(16).padStart(2, "0")).join("");
}

/** @param {string} method @param {string} path @param {object} [body] @returns {Promise<any>} */
export async function call(method, path, body) {
  const began = performance.now();
  const headers = new Headers({ "Content-Type": "application/json" });
  if (method !== "GET") headers.set("Idempotency-Key", randomHex(16));
  const request = { method, headers, body: body && JSON.stringify(body) };
  let isBusy = false;
  for (let tries = 0; performance.now() - began < (isBusy ? RETRY_WHILE_BUSY_FOR : RETRY_FOR); tries++) {
    const response = await fetch(withBase(path), request).catch(() => null);
    isBusy = response?.headers.get("Kahvehane-Refusal") === "busy";
    const answer = await response?.json().catch(() => undefined); // the connection can break in mid-answer too
    if (response?.ok && answer !== undefined) return answer;
    if (response && !response.ok && response.status <= 500) {
      const refused = new Refused(
        response.headers.get("Kahvehane-Refusal") ?? "internal",
        answer?.until,
        answer?.facts,
      );
      refused.wasRepeated = tries > 0;
      throw refused;
    }
    await sleep(500);
  }
  throw new Refused(isBusy ? "busy" : "unavailable");
}

/** Become a guest by the name in this field, or change to it. @param {HTMLInputElement} field */
export async function ensurePlayerName(field, unnamed = "") {
  // Another tab may have become a guest since this page was made, and a second guest would lose its seats.
  const { name: known, registered } = await call("GET", "/session");
  if (registered) return; // their name is what they sign in with, and a stale field must not change it
  const name = field.value || known || unnamed;
  if (name !== known) await call(known ? "PUT" : "POST", known ? "/api/me" : "/api/guests", { name });
  if (!known) document.dispatchEvent(new Event(BECAME_GUEST));
}

/** Fired on the document when a stranger has become a guest without leaving the page. */
export const BECAME_GUEST = "became-guest";

/**
 * Run `action` when the form is submitted, one at a time, and show a refusal in the form's alert.
 * @param {HTMLElement} form @param {(event: SubmitEvent) => Promise<void>} action
 */
export function onSubmit(form, action) {
  const alert = /** @type {HTMLElement} */ (form.querySelector("[role=alert]"));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    alert.textContent = "";
    try {
      await action(event);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      alert.textContent = error.message;
    } finally {
      form.ariaBusy = "false";
    }
    if (alert.textContent) showAlert(alert); // the action may have written it too
  });
}

/** On a phone an alert can be far from what was pressed. @param {HTMLElement} alert @param {string} [words] */
export function showAlert(alert, words) {
  if (words) alert.textContent = words;
  alert.scrollIntoView({ block: "nearest" });
}

/**
 * For a form of checkboxes and radio buttons that has no button. If `save` fails, they go back to what was last saved.
 * @param {HTMLFormElement} form @param {() => Promise<unknown>} save sends what the form now shows
 */
export function saveOnChange(form, save) {
  const changed = () => [...form.querySelectorAll("input")].filter((box) => box.checked !== box.defaultChecked);
  form.onchange = () => form.requestSubmit();
  onSubmit(form, async () => {
    try {
      // A box may be ticked while the last is being saved.
      do {
        const sent = changed().map((box) => ({ box, checked: box.checked }));
        await save();
        for (const { box, checked } of sent) box.defaultChecked = checked;
      } while (changed().length);
    } catch (error) {
      form.reset();
      if (error instanceof Refused) error.message = `${notSavedWords(error)} ${error.message}`;
      throw error;
    }
  });
}

/** A request that got no answer may have taken effect. @param {Refused} refused */
function notSavedWords({ code, wasRepeated }) {
  const isUnknown = wasRepeated || code === "unavailable" || code === "internal";
  return isUnknown ? t("This may not have been saved. Reload the page to see.") : t("This was not saved.");
}

/** For `catch`, where a refusal needs no answer. @param {unknown} error @returns {undefined} */
export function ignoreRefusal(error) {
  if (!(error instanceof Refused)) throw error;
}
