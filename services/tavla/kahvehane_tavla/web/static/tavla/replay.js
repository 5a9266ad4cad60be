// A finished tavla match.

import { TAVLA } from "./match.js";
import { replayTable } from "./replay-view.js";

await replayTable(TAVLA);
