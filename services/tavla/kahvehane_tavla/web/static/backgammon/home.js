// The board on the front page, at a double.

import { byId } from "../common/dom.js";
import { Board } from "../tavla/board.js";

const light = [0, 0, 2, 2, 2, 3, 2, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
const dark = [0, 0, 0, 2, 2, 3, 0, 3, 0, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0];
new Board(byId("cube-room"), () => false).jumpTo({
  sides: [light, dark],
  near: 0,
  thrown: null,
  cube: { value: 2, seat: 1, offered: true, crawford: false },
  last: null,
  sources: [],
  landings: [],
});
