// The tavla table.

import { startTablePage } from "../common/table.js";
import { TAVLA } from "./match.js";
import { TavlaPage } from "./page.js";

startTablePage((client) => new TavlaPage(client, TAVLA));
