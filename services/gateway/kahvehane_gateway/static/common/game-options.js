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
