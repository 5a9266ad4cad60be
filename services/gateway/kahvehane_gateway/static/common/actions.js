// Forms that name a route of the API in `data-route`. Their fields, and `data-body`, are the request's body.

import { call, onSubmit, randomHex, saveOnChange } from "./api.js";
import { withBase } from "./base-path.js";

/** @type {WeakSet<HTMLFormElement>} */
const wired = new WeakSet();

/** @param {string} text */
const numbersIn = (text) =>
  text
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map(Number);

/**
 * The value of a `data-merge` field is JSON, with several of the body's members.
 * The `data-list` boxes of one name give a list of the values that are ticked.
 * The `data-numbers` fields of one name, before any dot, give a list of the numbers in them.
 * @param {HTMLFormElement} form
 */
function bodyOf(form) {
  const body = JSON.parse(form.dataset.body ?? "{}");
  if (body.id === null) body.id = randomHex(12);
  for (const field of /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name]"))) {
    if (field.type === "radio" && !field.checked) continue;
    if ("merge" in field.dataset) Object.assign(body, JSON.parse(field.value));
    else if ("list" in field.dataset)
      body[field.name] = [...(body[field.name] ?? []), ...(field.checked ? [JSON.parse(field.value)] : [])];
    else if ("numbers" in field.dataset) (body[field.name.split(".")[0]] ??= []).push(...numbersIn(field.value));
    else if (field.type === "number") body[field.name] = field.value ? field.valueAsNumber : null;
    else body[field.name] = field.type === "checkbox" ? field.checked : field.value;
  }
  return body;
}

/** Put a body's or an answer's values into an address such as "/t/{table.id}". @param {string} address @param {any} answer */
const filledIn = (address, answer) =>
  address.replace(/\{([\w.]+)\}/g, (_, /** @type {string} */ path) =>
    path.split(".").reduce((part, key) => part[key], answer),
  );

/**
 * For a form with `data-each`: one request for each value, which stands for `{each}` in the path.
 * @param {HTMLFormElement} form @param {string} method @param {string} path @param {string[]} values @param {string} words
 */
async function sendForEach(form, method, path, values, words) {
  for (const each of values) await call(method, filledIn(path, { each }));
  form.replaceWith(Object.assign(document.createElement("p"), { role: "status", textContent: words }));
}

/** @param {() => unknown} done called after a change that leads to no other page */
export function wireActions(done) {
  for (const form of document.forms) {
    const { route, then, ask, onChange, each, done: whenDone } = form.dataset;
    if (!route || wired.has(form)) continue;
    wired.add(form);
    const [method, path] = route.split(" ");
    const send = () => {
      const body = bodyOf(form);
      return call(method, filledIn(path, body), body);
    };
    if (onChange !== undefined) {
      saveOnChange(form, send);
      continue;
    }
    onSubmit(form, async () => {
      if (ask && !confirm(ask)) return;
      if (each) return sendForEach(form, method, path, JSON.parse(each), whenDone ?? "");
      const answer = await send();
      if (then) location.assign(withBase(filledIn(then, answer)));
      else {
        form.reset(); // a refresh keeps what has been entered and not sent
        await done();
      }
    });
  }
}
