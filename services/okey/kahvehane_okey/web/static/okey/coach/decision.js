// One decision on a page: as a question to answer, or with its answer and the reason.

import { byId, element, setText } from "../../common/dom.js";
import { LAYOUTS } from "../../common/layouts.js";
import { wordsFor } from "../../common/refusals.js";
import { t, tn } from "../../common/words.js";
import "../refusals.js";
import { drawGroups, drawTile, okeyOf } from "../tiles.js";
import { plainName } from "../turn-words.js";
import { choicesIn, getsTile } from "./choices.js";
import { capitalised, valueText } from "./figures.js";
import { drawRack, drawTable, offerTiles, sortedGroups } from "./position.js";
import { hasDistance, lacking, openingSize, whyWorse } from "./reasons.js";

/** @typedef {Api["Mistake"]} Mistake */

/** The rack has another shape on a phone. */
let drawAgain = () => {};
matchMedia(LAYOUTS.phone).addEventListener("change", () => drawAgain());

/** @param {Mistake} mistake @param {string[]} names @param {(option: number) => void} onAnswer */
export function ask({ advice }, names, onAnswer) {
  const { position, plans = [] } = advice;
  const choices = choicesIn(advice);
  const isDraw = getsTile(choices[0]);
  let plan = plans.length > 1 ? -1 : 0;

  /** @param {(choice: Choice) => boolean} matches */
  function answer(matches) {
    const option = choices.findIndex(matches);
    if (option >= 0) onAnswer(option);
    else prompt(wordsFor("hand_unfinished")); // only "Finish" is offered without being an option
  }

  /** In okey, whoever puts down the tile that leaves a complete hand has found the finish. @param {Tile} tile */
  function discard(tile) {
    const own = choices.find((each) => each.tile === tile && each.plan === plan && each.action === "discard");
    const finishes = position.game === "okey" && !own?.distance && choices[0].action === "finish";
    answer((each) => (finishes ? each.action === "finish" : each.tile === tile && each.plan === plan));
  }

  /** @param {number} n */
  function choosePlan(n) {
    plan = n;
    const own = choices.filter((each) => each.plan === n);
    if (!own[0].tile) return onAnswer(choices.indexOf(own[0])); // the fourth opening by pairs ends the hand
    drawAgain();
    byId("plans").querySelector("button[aria-pressed=true]")?.closest("button")?.focus();
  }

  drawAgain = () => {
    const tiles = plans[plan]?.rack ?? position.rack;
    drawRack(position, tiles, sortedGroups(position, tiles), isDraw || plan < 0 ? null : discard);
    byId("plans").replaceChildren(...(plans.length > 1 ? planButtons(advice, plan, choosePlan) : []));
    if (isDraw) prompt(t("Draw, or take the discard?"));
    else prompt(plan < 0 ? t("What goes on the table?") : t("Which tile do you discard?"));
  };
  const get = (/** @type {"draw" | "take"} */ action) => answer((each) => each.action === action);
  drawTable(position, names);
  offerTiles(isDraw ? get : null);
  drawAgain();
  byId("draw").hidden = byId("take").hidden = !isDraw;
  byId("finish").hidden = isDraw || position.game !== "okey";
  byId("draw").onclick = () => get("draw");
  byId("take").onclick = () => get("take");
  byId("finish").onclick = () => answer((each) => each.action === "finish");
}

/** In the order of their points, since the advice's own order may tell. @param {Advice} advice @param {number} chosen @param {(n: number) => void} onChoose */
function planButtons(advice, chosen, onChoose) {
  const okey = okeyOf(advice.position.indicator);
  const byPlan = new Map(choicesIn(advice).map((each) => [each.plan, each]));
  return [...byPlan.values()]
    .sort((a, b) => a.points - b.points || a.plan - b.plan)
    .map((each) => {
      const button = element("button", "plan", element("span", "", planWords(each)), ...drawGroups(each.laid, okey));
      return Object.assign(button, { ariaPressed: String(each.plan === chosen), onclick: () => onChoose(each.plan) });
    });
}

/** @param {Choice} choice */
function planWords(choice) {
  if (choice.opens) return t("Open with {size}", { size: openingSize(choice) });
  if (!choice.laid.length) return t("Lay nothing");
  return choice.laid.every((group) => group.length === 1) ? t("Lay off") : t("Put on the table");
}

/** @param {string} words @param {string} [verdict] */
function prompt(words, verdict = "") {
  setText(byId("prompt"), words);
  byId("prompt").className = verdict;
}

/** What was played, beside the better choice. @param {Mistake} mistake @param {string[]} names */
export function explain(mistake, names) {
  drawTable(mistake.advice.position, names);
  prompt("");
  compare(mistake, mistake.played, t("Played"));
}

/** @param {Mistake} mistake @param {number} option the answer */
export function judge(mistake, option) {
  const { is_right } = mistake.advice.options[option];
  if (is_right)
    prompt(option ? t("Right: that is about as good as the best.") : t("Right: that is the best."), "right");
  else prompt(t("There was a better choice."), "wrong");
  if (is_right) compare(mistake, mistake.played, t("Played"), option);
  else compare(mistake, option, t("Your answer"));
}

/** @param {Mistake} mistake @param {number} option the worse one @param {string} label @param {number} [found] a right answer */
function compare({ advice, played, reason }, option, label, found = 0) {
  const { position } = advice;
  const choices = choicesIn(advice);
  const [best] = choices;
  const worse = choices[option];
  offerTiles(null);
  byId("plans").replaceChildren();
  drawAgain = () => markOnTable(position, best, worse);
  drawAgain();
  setText(byId("why"), whyWorse(advice, option, option === played ? reason : undefined));
  /** @param {Choice} choice @param {"better" | "worse"} kind @param {string} title */
  function card(choice, kind, title) {
    const plan = choices.some((each) => each.laid.length) ? drawPlan(position, choice) : [];
    const prospects = drawProspects(position, choice, kind === "better" ? worse : best);
    return element("section", kind, element("h3", "", title), ...plan, drawMove(position, choice), ...prospects);
  }
  byId("compared").replaceChildren(
    card(best, "better", t("Better")),
    ...(found ? [card(choices[found], "better", t("Your answer"))] : []),
    card(worse, "worse", label),
  );
}

/** The rack is arranged as the better choice would have it. @param {Advice["position"]} position @param {Choice} best @param {Choice} worse */
function markOnTable(position, best, worse) {
  const { rack } = position;
  const taken = best.action === "take" && best.tile ? [best.tile] : [];
  const tiles = [...rack, ...taken];
  const isSorted = position.game === "yuzbir" && taken.length; // its groups are what is left after the turn
  const slots = drawRack(
    position,
    tiles,
    isSorted ? sortedGroups(position, tiles) : [...best.laid, ...best.groups],
    null,
  );
  /** @param {Tile | undefined} tile @param {string} mark */
  const markTile = (tile, mark, isLoose = true) => {
    const free = slots.filter((slot) => tile && slot.dataset.holds === tile && !slot.matches(`.better, .${mark}`));
    free.at(isLoose ? -1 : 0)?.classList.add(mark);
  };
  if (getsTile(best)) {
    byId("pile").className = best.action === "draw" ? "better" : "worse";
    byId("offered").className = best.action === "take" ? "better" : "worse";
    return markTile(taken[0], "arriving", false);
  }
  markTile(best.tile, "better");
  for (const tile of best.laid.flat()) markTile(tile, "laid", false);
  if (worse.tile !== best.tile) markTile(worse.tile, "worse");
}

/** @param {Advice["position"]} position @param {Choice} choice */
function drawPlan({ indicator }, choice) {
  const laid = choice.laid.length ? [element("div", "groups", ...drawGroups(choice.laid, okeyOf(indicator)))] : [];
  return [element("p", "small", planWords(choice)), ...laid];
}

/** @param {Advice["position"]} position @param {Choice} choice */
function drawMove({ game, indicator }, { action, tile, value }) {
  const words = {
    draw: t("Draw from the pile"),
    take: t("Take the discard"),
    discard: capitalised(t("Discard {tile}", { tile: tile ? plainName(tile) : "" })),
    finish: t("Finish"),
  }[action];
  const drawn = tile ? drawTile(tile, okeyOf(indicator)) : action === "draw" ? element("span", "tile back") : "";
  const measure = game === "okey" ? t("Chance of winning the hand:") : t("Expected from the hand:");
  const figure = element("span", "small", measure, " ", element("b", "", valueText(value, game)));
  return element("p", "move", drawn, element("span", "", element("strong", "", words), figure));
}

/** If the other choice is as near, the tiles that help only this one are ringed. @param {Advice["position"]} position @param {Choice} choice @param {Choice} other */
function drawProspects(position, choice, other) {
  if (!hasDistance(position, choice) && !choice.helping_count) return [];
  const lacks = { near: lacking(position, choice) };
  const distance = position.game === "okey" ? t("{near} from finishing", lacks) : t("{near} from opening", lacks);
  const count = tn("{n} unseen tile helps", "{n} unseen tiles help", choice.helping_count);
  const helping = choice.helping.map((tile) => {
    const drawn = drawTile(tile, okeyOf(position.indicator));
    drawn.classList.toggle("only", other.distance === choice.distance && !other.helping.includes(tile));
    return drawn;
  });
  const words = hasDistance(position, choice) ? `${distance} · ${count}` : capitalised(count);
  return [element("p", "small", words), element("div", "helping", ...helping)];
}
