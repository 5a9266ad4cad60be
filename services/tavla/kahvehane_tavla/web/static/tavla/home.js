// The board on the front page.

import { byId } from "../common/dom.js";
import { Board } from "./board.js";
import { START } from "./rules.js";

const thrown = { dice: [6, 5], unused: [6, 5], seat: 0 };
new Board(byId("room"), () => false).jumpTo({
  sides: [START, START],
  near: 0,
  thrown,
  last: null,
  sources: [],
  landings: [],
});
