// On a slow line, a page shows before its modules have run. What is pressed or switched meanwhile is held for them.
// This is a plain script, and not a module, so that it runs before anything can be pressed.
{
  /** Only the last one counts. @type {HTMLButtonElement | null} */
  let pressed = null;
  /** @type {Set<EventTarget>} */
  const changed = new Set();
  const loading = new AbortController();
  const whileLoading = { capture: true, signal: loading.signal };

  /** Enter in a form's field arrives as a click on its button too. @param {MouseEvent} event */
  const holdPress = (event) => {
    const button = /** @type {Element} */ (event.target).closest("button");
    if (!button) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    pressed = button;
  };

  /** @param {Event} event */
  const holdChange = (event) => {
    event.stopImmediatePropagation();
    changed.add(/** @type {EventTarget} */ (event.target));
  };

  const release = () => {
    loading.abort();
    for (const field of changed) field.dispatchEvent(new Event("change", { bubbles: true }));
    pressed?.click();
  };

  addEventListener("click", holdPress, whileLoading);
  addEventListener("change", holdChange, whileLoading);
  addEventListener("DOMContentLoaded", release);
}
