// What a person has entered in a part of a page, and not yet sent.

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

const fieldsIn = (/** @type {Element} */ part) =>
  /** @type {Field[]} */ ([...part.querySelectorAll("input:not([readonly]), select, textarea")]);

const isBox = (/** @type {Field} */ field) => field.type === "checkbox" || field.type === "radio";

/** @param {Field} field */
function isChanged(field) {
  if (field instanceof HTMLInputElement && isBox(field)) return field.checked !== field.defaultChecked;
  if (!(field instanceof HTMLSelectElement)) return field.value !== field.defaultValue;
  const preselected = [...field.options].findIndex((option) => option.defaultSelected);
  return field.selectedIndex > -1 && field.selectedIndex !== Math.max(0, preselected);
}

/** The same for this field when the part is rendered again. @param {Field} field */
function keyOf(field) {
  const { form } = field;
  const owner = [form?.getAttribute("id"), form?.dataset.route, form?.dataset.body];
  return JSON.stringify([...owner, field.name, isBox(field) && field.value]);
}

export const holdsEntries = (/** @type {Element} */ part) => fieldsIn(part).some(isChanged);

/** Returns a function that enters the same again. A choice that is no longer offered is left empty. @param {Element} part */
export function rememberEntries(part) {
  const entered = new Map(fieldsIn(part).flatMap((field) => (isChanged(field) ? [[keyOf(field), field]] : [])));
  return () => {
    for (const field of fieldsIn(part)) {
      const old = entered.get(keyOf(field));
      if (old && "checked" in old && isBox(old)) Object.assign(field, { checked: old.checked });
      else if (old) field.value = old.value;
    }
  };
}
