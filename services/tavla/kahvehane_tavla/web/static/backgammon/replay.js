// A finished match with the cube.

import { replayTable } from "../tavla/replay-view.js";
import { BACKGAMMON } from "./match.js";

await replayTable(BACKGAMMON);
