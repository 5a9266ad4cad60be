// The front page: its live lists, and the one-tap ways to a table that they offer.

import { wireActions } from "../common/actions.js";
import { call, ensurePlayerName, onSubmit } from "../common/api.js";
import { withBase } from "../common/base-path.js";
import { byId, dialogById, inputById } from "../common/dom.js";
import { offerPush } from "../common/notify-me.js";
import { t } from "../common/words.js";
import { onNews } from "../news/feed.js";
import { keepFresh } from "../news/refreshing.js";
import { host, setUpNewTable } from "./new-table.js";
import { seek } from "./seeking.js";

setUpNewTable();
offerPush();
onNews((frame) => {
  if (frame.type === "inbox" && frame.urgent?.length) dialogById("looking-out").close(); // it would hide the strip
});

onSubmit(byId("quick"), async ({ submitter }) => {
  const request = JSON.parse(submitter?.dataset.quick ?? "{}");
  await ensurePlayerName(inputById("name"), t("Guest"));
  if (request.host) await host(request.host);
  if (request.seek) await seek(request.seek);
  if (request.rematch)
    location.assign(withBase(`/t/${(await call("POST", `/api/tables/${request.rematch}/rematch`)).table.id}`));
});

const wireLists = () => wireActions(refreshLists);
const refreshLists = keepFresh(byId("lists"), withBase(`/lists${location.search}`), wireLists);
wireLists();
