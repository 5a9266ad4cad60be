import { t } from "../common/words.js";
import { ReplayControls, fetchRecord, page } from "../replay/controls.js";
import { stepsOf } from "../replay/steps.js";
import { draw, follow, start } from "./game.js";

const record = await fetchRecord();
const steps = stepsOf(record, start(record.setup), follow);

new ReplayControls(steps, {
  roundName: () => "Pig",
  actionsIn: ({ type, seat, face }) => (face || type === "held" ? [{ seat, text: face ? `${face}` : t("holds") }] : []),
  draw: (n) =>
    draw(
      steps[n].after,
      page.names,
      steps[n].events.flatMap((event) => event.face ?? []),
    ),
});
