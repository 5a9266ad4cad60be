// The view for a television. Its text is as large as it can be with everything in sight.

import { byId } from "../common/dom.js";
import { keepFresh, livePartOf } from "../news/refreshing.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));

function fit() {
  const part = byId("fitted");
  for (let size = Math.min(innerHeight, innerWidth) / 18; size > 10; size *= 0.95) {
    part.style.fontSize = `${size}px`;
    if (part.scrollHeight <= part.clientHeight && part.scrollWidth <= part.clientWidth) break;
  }
}

main.dataset.every ??= "3000";
keepFresh(main, location.href, fit, livePartOf);
addEventListener("resize", fit);
document.fonts.ready.then(fit);
