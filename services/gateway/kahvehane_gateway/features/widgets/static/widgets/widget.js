// A widget keeps itself up to date.

import { keepFresh, livePartOf } from "../news/refreshing.js";

keepFresh(document.body, location.href, () => {}, livePartOf);
