// The help page's example hands.

import { drawGroups, okeyOf } from "./tiles.js";

for (const example of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-groups]"))) {
  const { groups = "", indicator = "" } = example.dataset;
  example.append(
    ...drawGroups(
      groups.split(", ").map((group) => group.split(" ")),
      okeyOf(indicator),
    ),
  );
}
