// A finished okey table on the live table's felt and racks: all four, or as one seat saw it.

import { byId, element } from "../common/dom.js";
import { t } from "../common/words.js";
import { ReplayControls, fetchRecord, page } from "../replay/controls.js";
import { stepsOf } from "../replay/steps.js";
import { linkToReview } from "./coach/replay-links.js";
import { drawFelt, showHistory } from "./felt.js";
import { laidOut } from "./rack.js";
import { colourWords, costWords, plainName, turnWords } from "./turn-words.js";
import { followSight, lessOne, newFelt } from "./sight.js";
import { inGroups, inOrder } from "./solver.js";
import { drawTile, okeyOf } from "./tiles.js";

/** @type {TableRecord<OkeyEvent>} */
const record = await fetchRecord();
/** @type {Sight[]} */
const start = page.names.map((_, seat) => ({ felt: newFelt(record.setup.options), seat, rack: [] }));
const steps = stepsOf(record, start, (sights, event) => sights.map((sight) => followSight(sight, event)));
const pointReviewLinkAt = linkToReview(steps);

/** @param {OkeyEvent} event @param {Step<Sight[], OkeyEvent>} step @param {number | null} viewpoint @returns {ReplayAction[]} */
function actionsIn(event, step, viewpoint) {
  const text = wordsFor(event, step.before[0].felt, viewpoint);
  return text ? [{ seat: "seat" in event ? event.seat : null, text }] : [];
}

/** @param {OkeyEvent} event @param {Felt} felt @param {number | null} viewpoint */
function wordsFor(event, felt, viewpoint) {
  switch (event.type) {
    case "finished":
      return [t("finished with {tile}", { tile: plainName(event.tile) }), howFinished(event, felt)]
        .filter(Boolean)
        .join(" ");
    case "showed":
      return t("showed the indicator's twin");
    case "hand_drawn":
      return t("The hand is a draw");
    default:
      return turnWords(event, viewpoint);
  }
}

/** @param {Finish} finish @param {Felt} felt */
function howFinished({ pairs, cost }, felt) {
  const how = [
    pairs ? t("By pairs.") : "",
    colourWords(felt),
    record.setup.options.points ? costWords(!!record.setup.options.partners, cost) : "",
  ];
  return how.some(Boolean) ? `(${how.filter(Boolean).join(" ")})` : "";
}

/** @param {Sight} sight @param {boolean} moved @param {Tile | undefined} got */
function drawRack({ felt, seat, rack }, moved, got) {
  const indicator = felt.indicator ?? "r1";
  const { result } = felt;
  const groups = result?.type === "finished" && result.seat === seat ? result.groups : inGroups(indicator, rack);
  const tiles = laidOut(groups, inOrder(groups.flat().reduce(lessOne, rack), okeyOf(indicator)));
  const slots = tiles.map((tile) => element("span", "slot", tile ? drawTile(tile, okeyOf(indicator)) : ""));
  if (moved && got) slots[tiles.indexOf(got)]?.classList.add("newest");
  const caption = element("figcaption", "", element("bdi", "", page.names[seat ?? 0]));
  return element("figure", moved ? "moved" : "", caption, element("div", "rack", ...slots));
}

/** @param {number} n @param {number | null} viewpoint */
function draw(n, viewpoint) {
  const { seat, table, events, after } = steps[n];
  const [{ felt }] = after;
  pointReviewLinkAt(n);
  const seen = {
    seat: viewpoint ?? page.near,
    table,
    nameOf: (/** @type {number} */ each) => page.names[each],
    isGuest: () => false,
  };
  drawFelt(seen, { ...felt, mover: seat }, felt.scores, "");
  for (const place of [0, 1, 2, 3]) {
    byId(`heap-${place}`).onclick = byId(`count-${place}`).onclick = () => showHistory(seen, felt, place);
  }
  const got = events.find((event) => event.type === "received" || event.type === "took")?.tile;
  const open = (/** @type {Sight} */ sight) =>
    viewpoint === null ||
    sight.seat === viewpoint ||
    (felt.result?.type === "finished" && felt.result.seat === sight.seat);
  byId("racks").replaceChildren(...after.filter(open).map((sight) => drawRack(sight, sight.seat === seat, got)));
}

new ReplayControls(steps, {
  wholeView: t("All four racks"),
  roundName: (n) => t("Hand {n}", { n }),
  actionsIn,
  draw,
});
