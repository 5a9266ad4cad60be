// The part of a form that chooses a game and its options.

/** An input's value is JSON, or else plain text. @param {string} text */
function optionValue(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** The inputs whose names begin with `prefix`. @param {HTMLFormElement} form */
export function optionsIn(form, prefix = "") {
  const fields = [...new FormData(form)].filter(([name]) => name.startsWith(prefix));
  return Object.fromEntries(fields.map(([name, text]) => [name.slice(prefix.length), optionValue(String(text))]));
}

/**
 * The inputs that `options` leaves out get their defaults.
 * @param {HTMLFormElement} form @param {string} prefix @param {Record<string, unknown>} options
 */
export function fillOptions(form, prefix, options) {
  for (const input of form.querySelectorAll("input")) {
    if (!input.name.startsWith(prefix)) continue;
    const wanted = options[input.name.slice(prefix.length)];
    input.checked = wanted === undefined ? input.defaultChecked : optionValue(input.value) === wanted;
    if (input.checked && !input.defaultChecked) input.closest("details")?.setAttribute("open", "");
  }
  for (const select of form.querySelectorAll("select")) {
    if (!select.name.startsWith(prefix)) continue;
    const wanted = options[select.name.slice(prefix.length)];
    for (const option of select.options)
      option.selected = wanted === undefined ? option.defaultSelected : optionValue(option.value) === wanted;
  }
}

/** @param {HTMLFormElement} form @param {string} game */
export function chooseGame(form, game) {
  /** @type {RadioNodeList} */ (form.elements.namedItem("game")).value = game;
  form.dispatchEvent(new Event("change"));
}

/** Show only the parts that are for the chosen game. @param {HTMLFormElement} form */
export function followChosenGame(form) {
  function show() {
    const game = new FormData(form).get("game");
    for (const part of form.querySelectorAll("[data-for-game]")) {
      part.toggleAttribute("hidden", part.getAttribute("data-for-game") !== game);
    }
  }
  form.addEventListener("change", show);
  addEventListener("pageshow", show); // Back restores the choice, and fires no change
  show();
}
