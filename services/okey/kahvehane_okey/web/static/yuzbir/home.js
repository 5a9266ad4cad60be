// The opening on the front page.

import { byId } from "../common/dom.js";
import { drawGroups } from "../okey/tiles.js";

const SAMPLE = ["r9 r10 r11", "k12 b12 y12", "b4 y5 b6", "k2 k3 k4 k5 k6"];
byId("sample-opening").append(
  ...drawGroups(
    SAMPLE.map((meld) => meld.split(" ")),
    "y5",
  ),
);
