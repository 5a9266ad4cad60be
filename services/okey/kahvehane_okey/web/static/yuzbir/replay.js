// A finished table of 101 on the live table's felt and racks: all four, or as one seat saw it.

import { byId, element } from "../common/dom.js";
import { scoreText, t } from "../common/words.js";
import { linkToReview } from "../okey/coach/replay-links.js";
import { showHistory } from "../okey/felt.js";
import { laidOut } from "../okey/rack.js";
import { leftOf, lessOne } from "../okey/sight.js";
import { inOrder } from "../okey/solver.js";
import { drawTile } from "../okey/tiles.js";
import { turnWords } from "../okey/turn-words.js";
import { fetchRecord, page, ReplayControls } from "../replay/controls.js";
import { stepsOf } from "../replay/steps.js";
import { drawFelt101 } from "./felt.js";
import { tilesIn } from "./melds.js";
import { doublingWords, fedWords } from "./results.js";
import { fedPenalty, followSight, newFelt, okeyOn } from "./sight.js";
import { bestMelds } from "./solver.js";
import { tableMoveWords } from "./turn-words.js";

const TWO_LONG_ROWS = { row: 16, rows: 2 };
/** @type {TableRecord<Event101>} */
const record = await fetchRecord();
/** @type {Sight101[]} */
const start = page.names.map((_, seat) => ({ felt: newFelt(record.setup.options), seat, rack: [] }));
const steps = stepsOf(record, start, (sights, event) => sights.map((sight) => followSight(sight, event)));
const pointReviewLinkAt = linkToReview(steps);

/** @param {Event101} event @param {Step<Sight101[], Event101>} step @param {number | null} viewpoint @returns {ReplayAction[]} */
function actionsIn(event, step, viewpoint) {
  const earlier = step.events.slice(0, step.events.indexOf(event));
  const { felt } = earlier.reduce(followSight, step.before[0]);
  const text = endingWords(event) || tableMoveWords(event, felt) || turnWords(event, viewpoint);
  const penalty = "penalty" in event && event.penalty ? " (+101)" : "";
  const actions = text ? [{ seat: "seat" in event ? event.seat : null, text: text + penalty }] : [];
  if (event.type !== "laid") return actions;
  const fed = fedPenalty(felt, event.seat, event.melds);
  return fed ? [...actions, { seat: leftOf(event.seat), text: `${fedWords()} (+${fed})` }] : actions;
}

/** @param {Event101} event */
function endingWords(event) {
  if (event.type === "hand_voided") return t("The hand is void");
  if (event.type !== "hand_scored") return "";
  const { scores, doublings } = event;
  const lines = scores.map((score, seat) => `\u2068${page.names[seat]}\u2069 ${scoreText(score.points)}`);
  return [lines.join(", "), doublingWords(doublings)].filter(Boolean).join(" · ");
}

/** @param {Sight101} sight @param {boolean} moved */
function drawRack({ felt, seat, rack }, moved) {
  const okey = okeyOn(felt);
  const melds = bestMelds(felt.indicator ?? "r1", rack, false);
  const loose = inOrder(tilesIn(melds).reduce(lessOne, rack), okey);
  const tiles = laidOut(
    melds.map((meld) => meld.tiles),
    loose,
    TWO_LONG_ROWS,
  );
  const slots = tiles.map((tile) => element("span", "slot", tile ? drawTile(tile, okey) : ""));
  const caption = element("figcaption", "", element("bdi", "", page.names[seat ?? 0]));
  return element("figure", moved ? "moved" : "", caption, element("div", "rack", ...slots));
}

/** @param {number} n @param {number | null} viewpoint */
function draw(n, viewpoint) {
  const { seat, table, after } = steps[n];
  const [{ felt }] = after;
  pointReviewLinkAt(n);
  const nameOf = (/** @type {number} */ each) => page.names[each];
  const seen = { seat: viewpoint ?? page.near, table, nameOf, isGuest: () => false };
  drawFelt101(seen, { ...felt, mover: seat }, "");
  for (const place of [0, 1, 2, 3]) {
    byId(`heap-${place}`).onclick = byId(`count-${place}`).onclick = () => showHistory(seen, felt, place);
  }
  const open = after.filter((sight) => viewpoint === null || sight.seat === viewpoint);
  byId("racks").replaceChildren(...open.map((sight) => drawRack(sight, sight.seat === seat)));
}

new ReplayControls(steps, { wholeView: t("All four racks"), roundName: (n) => t("Hand {n}", { n }), actionsIn, draw });
