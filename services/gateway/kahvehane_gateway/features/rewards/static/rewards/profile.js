// Blocking and reporting, from a player's profile.

import { call, onSubmit } from "../common/api.js";
import { byId, inputById, setText } from "../common/dom.js";
import { t } from "../common/words.js";
import { report, wasReported } from "../moderation/report.js";

const player = document.querySelector("main")?.dataset.player ?? "";

if (document.getElementById("report-player")) {
  const button = inputById("report-player");
  const markReported = () => {
    setText(button, t("Reported"));
    button.disabled = true;
  };
  if (wasReported(player)) markReported();
  button.onclick = () => report(player, null, markReported);
  onSubmit(byId("dealings"), async ({ submitter }) => {
    await call(submitter?.getAttribute("value") ?? "", `/api/me/blocks/${player}`);
    location.reload();
  });
}
