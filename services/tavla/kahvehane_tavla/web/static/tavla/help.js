// The help page's picture of the board, and its list of the rolls' names.

import { byId, element } from "../common/dom.js";
import { Board } from "./board.js";
import { nameOfRoll } from "./names.js";

new Board(byId("room"), () => false);

for (let high = 1; high <= 6; high++) {
  for (let low = 1; low <= high; low++) {
    byId("roll-names").append(element("div", "", element("b", "", `${high}-${low}`), nameOfRoll([high, low])));
  }
}
