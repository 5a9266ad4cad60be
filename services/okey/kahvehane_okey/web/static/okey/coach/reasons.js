// Why one option is better than another, in a player's words. A sentence is used only if its figures bear it out.

import { t, tn } from "../../common/words.js";
import { rackSum } from "../../yuzbir/scoring.js";
import { lessOne } from "../sight.js";
import { okeyOf } from "../tiles.js";
import { plainName } from "../turn-words.js";
import { choicesIn, getsTile } from "./choices.js";
import { capitalised, percent, valueText } from "./figures.js";

/** @typedef {{position: Advice["position"], best: Choice, worse: Choice}} Comparison */

const FEEDS_MORE = 0.05;

/** @param {Tile | undefined} tile */
const named = (tile) => (tile ? plainName(tile) : "");

/** @param {Comparison} comparison */
const tilesOf = ({ best, worse }) => ({ better: named(best.tile), worse: named(worse.tile) });

/** Nothing but the discard differs. @param {Comparison} comparison */
const areTwoDiscards = ({ best, worse }) =>
  best.action === "discard" && worse.action === "discard" && best.plan === worse.plan;

/** @param {Advice["position"]} position @param {Choice} choice */
const isOpen = (position, choice) => !!(position.opened?.[0] || choice.opens);

/** In 101, `distance` counts only while the rack has yet to open. @param {Advice["position"]} position @param {Choice} choice */
export const hasDistance = (position, choice) => choice.distance > 0 && !isOpen(position, choice);

/** What the rack lacks to finish, or in 101 to open. @param {Advice["position"]} position @param {Choice} choice */
export function lacking(position, { distance, by_pairs }) {
  if (position.game === "okey") return tn("{n} tile", "{n} tiles", distance);
  return by_pairs ? tn("{n} pair", "{n} pairs", distance) : tn("{n} point", "{n} points", distance);
}

/** @param {Choice} choice */
export const openingSize = ({ opens, laid, points }) =>
  opens === "pairs"
    ? tn("{n} pair", "{n} pairs", laid.filter((group) => group.length === 2).length)
    : tn("{n} point", "{n} points", points);

/** Each is empty unless it is true. The weightiest come first. @type {Record<Reason, (comparison: Comparison) => string>} */
const SENTENCES = {
  missed_finish({ position, best, worse }) {
    const tile = named(best.tile);
    if (position.game === "okey" && best.action === "take" && best.value === 1)
      return t("Taking {tile} finishes the hand.", { tile });
    if (best.action !== "finish" || !tile || worse.action === "finish") return "";
    return position.game === "okey"
      ? t("The hand was complete: putting down {tile} finishes it.", { tile })
      : t("Everything but {tile} can go on the table, which finishes the hand.", { tile });
  },

  gave_okey({ position, best, worse }) {
    const okey = okeyOf(position.indicator);
    if (worse.action !== "discard" || worse.tile !== okey || best.tile === okey) return "";
    return worse.penalty
      ? t("{tile} is the okey. Discarding it costs a penalty of {n}.", { tile: named(okey), n: worse.penalty })
      : t("{tile} is the okey, and can stand for any tile that the rack lacks.", { tile: named(okey) });
  },

  penalty({ position, best, worse }) {
    if (worse.penalty <= best.penalty) return "";
    const values = { tile: named(worse.tile), n: worse.penalty };
    if (worse.action === "take") return t("Taking {tile} and putting it back costs a penalty of {n}.", values);
    if (worse.tile === okeyOf(position.indicator)) return "";
    return t("{tile} fits a meld on the table, so discarding it costs a penalty of {n}.", values);
  },

  missed_opening({ best, worse }) {
    return best.opens && !worse.opens ? t("This rack can open now, with {size}.", { size: openingSize(best) }) : "";
  },

  missed_take({ position, best, worse }) {
    if (best.action !== "take") return "";
    const tile = named(best.tile);
    if (position.game === "yuzbir")
      return position.opened?.[0]
        ? t("{tile} can go straight on the table.", { tile })
        : t("With {tile}, this rack can open.", { tile });
    if (best.distance < worse.distance)
      return t("Taking {tile} leaves the rack {near} from finishing, instead of {far}.", {
        tile,
        near: lacking(position, best),
        far: worse.distance,
      });
    if (best.distance > worse.distance || best.helping_count <= worse.helping_count) return "";
    return t("Taking {tile} raises the number of tiles that help from {fewer} to {more}.", {
      tile,
      fewer: worse.helping_count,
      more: best.helping_count,
    });
  },

  poor_take({ position, best, worse }) {
    if (worse.action !== "take" || worse.penalty) return "";
    const tile = named(worse.tile);
    if (position.game === "yuzbir")
      return position.opened?.[0]
        ? t("{tile} can go on the table, but a tile from the pile promises more.", { tile })
        : t("Taking {tile} means opening now, and here it pays to wait.", { tile });
    if (worse.distance < best.distance || !best.helping_count) return "";
    return tn(
      "{tile} brings the rack no nearer to finishing, while {n} unseen tile would.",
      "{tile} brings the rack no nearer to finishing, while {n} unseen tiles would.",
      best.helping_count,
      { tile },
    );
  },

  pairs_too_early({ position, best, worse }) {
    if (worse.opens === "pairs" && best.opens === "melds")
      return t("This rack can open with melds, which is better here than opening with pairs.");
    if (worse.opens === "pairs" && !best.opens) return t("It is too early to open with pairs.");
    if (!areTwoDiscards({ position, best, worse }) || isOpen(position, best)) return "";
    if (!worse.by_pairs || best.by_pairs) return "";
    return t("It is too early to go for pairs: discarding {better} keeps the sets and runs, which promise more.", {
      better: named(best.tile),
    });
  },

  pairs_too_late({ position, best, worse }) {
    if (best.opens === "pairs" && worse.opens === "melds")
      return t("This rack can open with pairs, which is better here than opening with melds.");
    if (!areTwoDiscards({ position, best, worse }) || isOpen(position, best)) return "";
    if (!best.by_pairs || worse.by_pairs) return "";
    if (position.game === "yuzbir" && !best.distance)
      return t("It is time to go for pairs: discarding {better} keeps enough of them to open.", {
        better: named(best.tile),
      });
    return t("It is time to go for pairs: after discarding {better}, the rack lacks {near}.", {
      better: named(best.tile),
      near: lacking(position, best),
    });
  },

  opened_too_soon({ best, worse }) {
    return worse.opens && !best.opens ? t("The rack can open, but here it pays to wait.") : "";
  },

  further_away(comparison) {
    const { position, best, worse } = comparison;
    const isInOneUnit = position.game === "okey" || best.by_pairs === worse.by_pairs;
    if (!areTwoDiscards(comparison) || !isInOneUnit || !hasDistance(position, best)) return "";
    if (worse.distance <= best.distance) return "";
    const values = { ...tilesOf(comparison), near: lacking(position, best), far: lacking(position, worse) };
    return position.game === "okey"
      ? t("Discarding {better} leaves the rack {near} from finishing; discarding {worse} leaves it {far} away.", values)
      : t("Discarding {better} leaves the rack {near} from opening; discarding {worse} leaves it {far} away.", values);
  },

  kept_points({ position, best, worse }) {
    if (getsTile(best) || !isOpen(position, best)) return "";
    const [fewer, more] = [best, worse].map(({ rack, tile }) =>
      rackSum(tile ? lessOne(rack, tile) : [], okeyOf(position.indicator)),
    );
    return more > fewer ? t("This leaves {more} points on the rack, where {fewer} would do.", { more, fewer }) : "";
  },

  fewer_helpers(comparison) {
    const { best, worse } = comparison;
    if (!areTwoDiscards(comparison) || best.helping_count <= worse.helping_count) return "";
    return tn(
      "Discarding {better} leaves {n} tile that helps; discarding {worse} leaves {fewer}.",
      "Discarding {better} leaves {n} tiles that help; discarding {worse} leaves {fewer}.",
      best.helping_count,
      { ...tilesOf(comparison), fewer: worse.helping_count },
    );
  },

  fed_next(comparison) {
    const { best, worse } = comparison;
    const [low, high] = [best, worse].map(({ feeds }) => percent(feeds));
    if (best.action !== "discard" || best.tile === worse.tile || worse.feeds < best.feeds + FEEDS_MORE) return "";
    return t("The next player is likelier to take {worse} ({high}) than {better} ({low}).", {
      ...tilesOf(comparison),
      low,
      high,
    });
  },

  worse_prospects({ position, best, worse }) {
    const [good, bad] = [best, worse].map(({ value }) => valueText(value, position.game));
    return position.game === "okey"
      ? t("The better choice wins about {good} of such hands, and this one {bad}.", { good, bad })
      : t("The better choice ends the hand on about {good}, and this one on {bad}. Less is better.", { good, bad });
  },
};

/** @param {Advice} advice @param {number} option the worse one @param {Reason} [reason] the review's, if it was played */
export function whyWorse(advice, option, reason) {
  const choices = choicesIn(advice);
  const comparison = { position: advice.position, best: choices[0], worse: choices[option] };
  const sentences = [...(reason ? [SENTENCES[reason]] : []), ...Object.values(SENTENCES)];
  return capitalised(sentences.map((sentence) => sentence(comparison)).find(Boolean) ?? "");
}

/** A heading. @param {Reason} reason */
export const reasonName = (reason) =>
  ({
    missed_finish: t("A missed finish"),
    missed_opening: t("A missed opening"),
    opened_too_soon: t("Opened too soon"),
    kept_points: t("Points left on the rack"),
    missed_take: t("A useful discard not taken"),
    poor_take: t("A take that did not pay"),
    gave_okey: t("An okey given away"),
    penalty: t("An avoidable penalty"),
    further_away: t("A needed tile given up"),
    fewer_helpers: t("Fewer tiles to wait for"),
    fed_next: t("A risky discard"),
    pairs_too_early: t("Pairs too early"),
    pairs_too_late: t("Pairs too late"),
    worse_prospects: t("A weaker choice"),
  })[reason];

/** What to do, and why, in one line. @param {Advice} advice */
export const hintWords = (advice) => capitalised(adviceWords(advice));

/** @param {Advice} advice */
function adviceWords(advice) {
  const { position } = advice;
  const [best, ...others] = choicesIn(advice);
  const tile = named(best.tile);
  if (best.action === "take") {
    const comparison = { position, best, worse: others[0] };
    return (
      SENTENCES.missed_finish(comparison) ||
      SENTENCES.missed_take(comparison) ||
      t("Take {tile}: it promises more than a draw.", { tile })
    );
  }
  if (best.action === "draw") {
    if (tile) return t("Put {tile} back and draw: it cannot go on the table.", { tile });
    const offered = named(position.offered);
    if (!offered) return t("Draw from the pile.");
    if (!others.length) return t("Draw from the pile: {tile} cannot go on the table.", { tile: offered });
    return t("Draw from the pile: that promises more than {tile}.", { tile: offered });
  }
  if (best.action === "finish" && position.game === "okey") return t("Finish, by putting down {tile}.", { tile });
  const fitting = best.laid.flatMap((group) => (group.length === 1 ? named(group[0]) : [])).join(", ");
  if (fitting && tile && !best.opens) {
    const melds = best.laid.some((group) => group.length > 1) ? [t("Lay the melds too.")] : [];
    const last =
      best.action === "finish" ? t("Then finish with {tile}.", { tile }) : t("Then discard {tile}.", { tile });
    return [t("Lay off, or swap for an okey: {tiles}.", { tiles: fitting }), ...melds, last].join(" ");
  }
  if (best.action === "finish" && tile && best.laid.length) return t("Lay these, and finish with {tile}.", { tile });
  if (best.opens) return t("Open with these: they make {size}.", { size: openingSize(best) });
  if (best.laid.length) return t("Put these on the table, and then discard {tile}.", { tile });
  if (best.action === "finish") return t("Discard to finish.");
  if (others.some((each) => each.opens)) return t("You could open, but it pays to wait: discard {tile}.", { tile });
  if (!best.helping_count || !hasDistance(position, best))
    return t("Discard {tile}: the rest of the rack promises most.", { tile });
  return tn(
    "Discard {tile}: {n} unseen tile then helps you.",
    "Discard {tile}: {n} unseen tiles then help you.",
    best.helping_count,
    { tile },
  );
}
