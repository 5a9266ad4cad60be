// The rack on the front page.

import { byId, element } from "../common/dom.js";
import { drawTile } from "./tiles.js";

const SAMPLE = "r7 r8 r9 - k11 b11 y11 - b3 y5 b5 - k1 k2 k3 k4 - - y4 f y6 - - r13";
byId("sample-rack").append(
  ...SAMPLE.split(" ").map((tile) => element("span", "slot", tile === "-" ? "" : drawTile(tile, "y5"))),
);
