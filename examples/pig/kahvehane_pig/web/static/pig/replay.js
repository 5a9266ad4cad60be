import { t } from "../common/words.js";
import { ReplayControls, fetchRecord, page } from "../replay/controls.js";
import { stepsOf } from "../replay/steps.js";
import { draw, follow, start } from "./game.js";

/** @type {TableRecord<PigEvent>} */
const record = await fetchRecord();
const steps = stepsOf(record, start(record.setup), follow);

new ReplayControls(steps, {
  roundName: () => "Pig",
  actionsIn(event) {
    if (event.type === "rolled") return [{ seat: event.seat, text: `${event.face}` }];
    return event.type === "held" ? [{ seat: event.seat, text: t("holds") }] : [];
  },
  draw: (n) =>
    draw(
      steps[n].after,
      page.names,
      steps[n].events.flatMap((event) => (event.type === "rolled" ? event.face : [])),
    ),
});
