// The page of a table of 101: it shows each event, and hands the player their turn.

import { byId, dialogById, inputById, setText } from "../common/dom.js";
import { notify } from "../common/notices.js";
import { remember } from "../common/preferences.js";
import { sound } from "../common/sound.js";
import { startTablePage } from "../common/table.js";
import { t, tn } from "../common/words.js";
import { BasePage, say } from "../okey/base-page.js";
import { fly } from "../okey/felt.js";
import { leftOf } from "../okey/sight.js";
import { drawTile } from "../okey/tiles.js";
import { drawFelt101, meldButtons } from "./felt.js";
import { Hand101 } from "./hand.js";
import { isPlayable, pointsOf, takes } from "./melds.js";
import "./refusals.js";
import { drawScores, fedWords, handResult, matchResult, penaltyWords } from "./results.js";
import { rackSum } from "./scoring.js";
import { factOf, fedPenalty, followSight, neededToOpen, YUZBIR_EVENTS } from "./sight.js";
import { tableMoveWords } from "./turn-words.js";

/** @param {HTMLElement} meld @param {number} x @returns {End} */
function endAt(meld, x) {
  const { left, width } = meld.getBoundingClientRect();
  return x < left + width / 2 ? "low" : "high";
}

/** @extends {BasePage<Hand101>} @implements {GamePage<Event101, Sight101>} */
class Yuzbir extends BasePage {
  events = YUZBIR_EVENTS;

  /** @param {import("../common/table-client.js").TableClient} client */
  constructor(client) {
    const hand = new Hand101(client);
    const openSheet = () => dialogById("yazboz").showModal();
    const keys = { e: () => hand.lay(), i: () => hand.layOff(), g: () => hand.putBack(), y: openSheet };
    super(hand, { ...keys, ı: keys.i }, (slot, under, x) => {
      const meld = meldButtons().find((button) => under.includes(button));
      if (meld) hand.playOn(slot, Number(meld.dataset.meld), endAt(meld, x));
    });
    remember("warnings");
    byId("lay").onclick = keys.e;
    byId("lay-off").onclick = keys.i;
    byId("put-back").onclick = keys.g;
    byId("open-yazboz").onclick = byId("final-yazboz").onclick = openSheet;
    byId("melds").onclick = (click) => this.#pressMeld(click);
  }

  /** @param {Event101} event */
  async applyEvent(event) {
    const { client, hand } = this;
    const before = hand.sight.felt;
    hand.see(followSight(hand.sight, event));
    this.actOut(event);
    if (!("seat" in event)) return;
    const { type, seat } = event;
    const name = client.nameOf(seat);
    if ("penalty" in event && event.penalty) notify(`${name} ${penaltyWords(event.penalty)}: +101`);
    const fed = type === "laid" && fedPenalty(before, seat, event.melds);
    if (fed) notify(`${client.nameOf(leftOf(seat))} ${fedWords()}: +${fed}`);
    const words = tableMoveWords(event, before);
    if (!words) return;
    this.render();
    say(`${name} ${words}.`);
    sound(type === "laid" ? "shuffle" : "tile");
    if (!("tile" in event)) return;
    const { tile } = event;
    const meld = "meld" in event && meldButtons().find((button) => button.dataset.meld === String(event.meld));
    if (meld) fly(drawTile(tile, hand.okey), this.holderOf(seat), meld);
    if (type === "tile_returned") fly(drawTile(tile, hand.okey), this.holderOf(seat), this.heapOf(leftOf(seat)));
  }

  render() {
    const { sight, step, hasOpened } = this.hand;
    const { felt } = sight;
    drawFelt101(this.client, felt, step);
    drawScores(this.client, felt);
    this.drawHand(this.#hint());
    this.#markTiles();
    this.#drawWorth();
    const mustPlaceTile = felt.mover === sight.seat && !!felt.taken;
    byId("put-back").hidden = !mustPlaceTile;
    byId("discard").hidden = mustPlaceTile;
    inputById("lay").disabled = inputById("put-back").disabled = step !== "discard";
    inputById("lay-off").disabled = step !== "discard" || !hasOpened;
    setText(byId("lay"), hasOpened ? t("Lay") : t("Open hand"));
    byId("lay").classList.toggle("inviting", step === "discard" && this.hand.ready.length > 0);
    if (step !== "discard") dialogById("preview").close();
  }

  fact() {
    return this.hand.sight.felt.mover === null ? null : factOf(this.hand.sight);
  }

  roundResult() {
    return handResult(this.client, this.hand.sight.felt);
  }

  /** @param {Outcome} outcome @param {Placing[]} placings */
  tableResult(outcome, placings) {
    return matchResult(this.client, this.hand.sight.felt, outcome, placings);
  }

  /** A key's click has no place, so there Shift means the low end. @param {MouseEvent} click */
  #pressMeld({ target, detail, clientX, shiftKey }) {
    const meld = meldButtons().find((button) => button.contains(/** @type {Node} */ (target)));
    const { selected } = this.hand.rack;
    if (!meld || this.hand.sight.seat === null) return;
    if (selected === null) return notify(t("Choose a tile first."), 2000);
    const byKey = shiftKey ? "low" : "high";
    this.hand.playOn(selected, Number(meld.dataset.meld), detail ? endAt(meld, clientX) : byKey);
  }

  #hint() {
    const { felt, rack } = this.hand.sight;
    if (!felt.drawn) return felt.has_put_back ? t("Draw from the pile.") : t("Draw or take.");
    if (felt.taken) return t("Lay it, or put it back.");
    return rack.length === 1 ? t("Discard to finish.") : t("Discard a tile.");
  }

  /** Playable tiles, arranged melds, and the melds that would take the selected tile. */
  #markTiles() {
    const { rack, okey, sight } = this.hand;
    const inMelds = rack.arranged(okey).flatMap(({ slots }) => slots);
    this.slots.forEach((slot, n) => {
      const tile = rack.slots[n];
      const playable = !!tile && tile !== okey && isPlayable(sight.felt.melds, tile, okey);
      slot.classList.toggle("playable", playable);
      slot.classList.toggle("in-meld", !!sight.felt.indicator && inMelds.includes(n));
      if (playable) slot.ariaLabel += `, ${t("playable")}`;
    });
    const selected = rack.slots[rack.selected ?? -1];
    for (const button of meldButtons()) {
      const meld = sight.felt.melds[Number(button.dataset.meld)];
      button.classList.toggle("takes", !!selected && takes(meld, selected, okey));
    }
  }

  #drawWorth() {
    const { hand } = this;
    const { felt, rack } = hand.sight;
    const points = pointsOf(
      hand.arranged("melds").map(({ readings }) => readings[0]),
      hand.okey,
    );
    const pairs = hand.arranged("pairs").length;
    const [pointsNeeded, pairsNeeded] = /** @type {Way[]} */ (["melds", "pairs"]).map((way) =>
      neededToOpen(felt, hand.seat, way),
    );
    byId("worth").hidden = !rack.length;
    setText(
      byId("points"),
      hand.hasOpened ? t("{n} left", { n: rackSum(rack, hand.okey) }) : `${points} / ${pointsNeeded}`,
    );
    setText(byId("pairs"), tn("{n} pair", "{n} pairs", pairs));
    byId("points").classList.toggle("enough", !hand.hasOpened && points >= pointsNeeded);
    byId("pairs").classList.toggle("enough", !hand.hasOpened && pairs >= pairsNeeded);
  }
}

startTablePage((client) => new Yuzbir(client));
