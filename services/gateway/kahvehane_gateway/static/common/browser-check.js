// Tells the reader of a browser that is too old for the scripts or the stylesheets.
// Such a browser has to run this, so it is written in ES5 and needs no stylesheet.
(function () {
  // The newest features in use: nesting sets the limit for Chrome and Safari, and :has() for Firefox.
  var canAsk = typeof CSS !== "undefined" && typeof CSS.supports === "function";
  var hasStyles = canAsk && CSS.supports("selector(&)") && CSS.supports("selector(:has(a))");
  var hasScripts = "toSorted" in Array.prototype;
  if (hasStyles && hasScripts) return;

  var script = /** @type {HTMLElement} */ (document.getElementById("browser-check"));
  var note = document.createElement("p");
  note.id = "old-browser";
  note.setAttribute("role", "alert");
  note.textContent = script.getAttribute("data-message");
  note.style.cssText = "margin: 0; padding: 1em; color: black; background: gold; text-align: center";
  document.body.insertBefore(note, document.body.firstChild);
})();
