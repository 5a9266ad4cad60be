// The modern tavla table: tavla's, with the choice before a roll and the answer to a double.

import { byId, inputById, isInDialog, setText } from "../common/dom.js";
import { sound } from "../common/sound.js";
import { startTablePage } from "../common/table.js";
import { t, tn } from "../common/words.js";
import { cubeActionName } from "../tavla/notation.js";
import { TavlaPage } from "../tavla/page.js";
import { awaitsAnswer, awaitsChoice, BACKGAMMON } from "./match.js";

/** Each is also the id of its button, and the type of its command. @type {Record<string, CubeAction>} */
const ACTIONS_BY_KEY = { r: "roll", d: "double", t: "take", p: "drop" };

class CubePage extends TavlaPage {
  #client;
  #sentIn = 0;

  /** @param {import("../common/table-client.js").TableClient} client */
  constructor(client) {
    super(client, BACKGAMMON);
    this.#client = client;
    for (const action of Object.values(ACTIONS_BY_KEY)) byId(action).onclick = () => this.#send(action);
    addEventListener("keydown", (event) => this.#press(event));
  }

  /** @param {TavlaEvent} event */
  async applyEvent(event) {
    await super.applyEvent(event);
    if (event.type === "doubled") {
      const name = this.#client.nameOf(event.seat);
      setText(byId("spoken"), t("{name} doubled to {value}.", { name, value: event.value }));
    }
    if (event.type === "doubled" || event.type === "double_taken") sound("hit");
    if (event.type === "double_taken") {
      this.render();
      await this.#client.pauseToShow(600); // while the cube goes to its owner
    }
  }

  render() {
    super.render();
    const actions = this.#actions();
    const turn = this.#client.table.turn?.number;
    for (const action of Object.values(ACTIONS_BY_KEY)) {
      byId(action).hidden = !actions.includes(action);
      inputById(action).disabled = this.#sentIn === turn;
    }
    for (const id of ["undo", "confirm"]) byId(id).hidden = actions.length > 0;
    byId("doubled").hidden = !actions.includes("take");
    if (actions.length) byId("controls").dataset.turn = String(turn);
    const stake = Number(this.match.cube);
    setText(byId("stakes"), t("Take, and play for {high}. Pass, and lose {low}.", { high: 2 * stake, low: stake }));
  }

  /** @returns {[string, string]} */
  status() {
    const client = this.#client;
    const { match } = this;
    const { turn, phase } = client.table;
    const advice = this.hand.cubeAdvice;
    if (phase !== "playing" || !turn || match.mover === null) return super.status();
    if (this.#actions().length && advice?.turn === turn.number) return [t("Hint"), cubeActionName(advice.action)];
    if (awaitsAnswer(match)) {
      if (turn.seat === client.seat) return [t("You are doubled"), ""];
      const points = tn("{n} point", "{n} points", 2 * Number(match.cube));
      return [client.nameOf(1 - match.mover), t("is asked to play for {points}", { points })];
    }
    if (this.#actions().length) return [t("Your turn"), t("Roll, or double.")];
    const [headline, line] = super.status();
    const isOpening = !match.last && !this.hand.staging?.moves.length;
    return [headline, match.crawford && isOpening ? t("Crawford game: no doubling.") : line];
  }

  /** What this player may do about the cube now. @returns {CubeAction[]} */
  #actions() {
    const { seat, table } = this.#client;
    if (seat === null || table.turn?.seat !== seat) return [];
    if (awaitsAnswer(this.match)) return seat === this.match.mover ? [] : ["take", "drop"];
    return awaitsChoice(this.match) && seat === this.match.mover ? ["roll", "double"] : [];
  }

  /** @param {CubeAction} action */
  async #send(action) {
    const turn = this.#client.table.turn?.number;
    if (!turn || this.#sentIn === turn || !this.#actions().includes(action)) return;
    this.#sentIn = turn;
    if (action === "roll") this.ownThrow.skipNext();
    this.render();
    if (!(await this.#client.sendCommand({ type: action, turn }))) this.#sentIn = 0;
    this.render();
  }

  /** @param {KeyboardEvent} event */
  #press({ key, altKey, ctrlKey, metaKey, target }) {
    const isTyping = target instanceof HTMLInputElement || isInDialog();
    if (altKey || ctrlKey || metaKey || isTyping || !this.#actions().length) return;
    if (key.toLowerCase() === "h" && !byId("advise").hidden) this.hand.advise();
    else this.#send(ACTIONS_BY_KEY[key.toLowerCase()]);
  }
}

startTablePage((client) => new CubePage(client));
