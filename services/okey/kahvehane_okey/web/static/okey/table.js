// The okey table's page: it shows each event, and hands the player their turn.

import { byId, inputById } from "../common/dom.js";
import { notify } from "../common/notices.js";
import { startTablePage } from "../common/table.js";
import { t } from "../common/words.js";
import { BasePage } from "./base-page.js";
import { drawFelt } from "./felt.js";
import { Hand } from "./hand.js";
import { Rack } from "./rack.js";
import "./refusals.js";
import { drawResult, handResult, okeyResult } from "./results.js";
import { followSight, mayShow, OKEY_EVENTS, rackFact } from "./sight.js";

/** @extends {BasePage<Hand>} @implements {GamePage<OkeyEvent, Sight>} */
class Okey extends BasePage {
  events = OKEY_EVENTS;

  /** @param {import("../common/table-client.js").TableClient} client */
  constructor(client) {
    const hand = new Hand(client, new Rack(client.page.table));
    const finish = () => hand.finish(hand.rack.selected);
    super(hand, { b: finish }, (slot, under) => under.includes(byId("middle")) && hand.finish(slot));
    byId("finish").onclick = finish;
    byId("show").onclick = () => client.sendCommand({ type: "show", round: client.table.round });
  }

  /** @param {OkeyEvent} event */
  async applyEvent(event) {
    this.hand.see(followSight(this.hand.sight, event));
    this.actOut(event);
    if (event.type !== "showed") return;
    const name = this.client.nameOf(event.seat);
    if (this.hand.sight.felt.partners)
      notify(t("{name} showed the indicator's twin. The other team loses 1.", { name }));
    else notify(t("{name} showed the indicator's twin. The others lose 1 each.", { name }));
  }

  render() {
    const { sight, step } = this.hand;
    const { felt, seat } = sight;
    drawFelt(this.client, felt, felt.scores, step);
    drawResult(this.client, felt);
    this.drawHand(felt.drawn ? t("Discard a tile.") : t("Draw, or take the discard."));
    inputById("finish").disabled = step !== "discard";
    const holdsTwin = !!felt.indicator && sight.rack.includes(felt.indicator);
    const isInTime = seat !== null && felt.shown === null && mayShow(felt, seat);
    byId("show").hidden = !(holdsTwin && felt.scores.length && isInTime);
  }

  fact() {
    return this.hand.sight.felt.mover === null ? null : rackFact(this.hand.sight);
  }

  roundResult() {
    return handResult(this.client, this.hand.sight.felt);
  }

  /** @param {Outcome} outcome @param {Placing[]} placings */
  tableResult(outcome, placings) {
    return okeyResult(this.client, this.hand.sight.felt, outcome, placings);
  }
}

startTablePage((client) => new Okey(client));
