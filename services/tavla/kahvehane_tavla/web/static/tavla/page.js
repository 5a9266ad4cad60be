// A table's page, with or without the cube: it acts out each event on the board, and hands the player their turn.

import { byId } from "../common/dom.js";
import { notify } from "../common/notices.js";
import { motionWanted } from "../common/timing.js";
import { prefers, remember } from "../common/preferences.js";
import { sound } from "../common/sound.js";
import { t } from "../common/words.js";
import { Board } from "./board.js";
import { cubeOf } from "./cube.js";
import { handleKeys } from "./keyboard.js";
import { drawLoser } from "./loser.js";
import { seenBy, turnFact } from "./match.js";
import { OwnThrow } from "./own-throw.js";
import { announceRoll, drawPanel, gameResult, matchResult, statusWords } from "./panel.js";
import { handlePointer } from "./pointer.js";
import "./refusals.js";
import { drawResigning } from "./resigning.js";
import { after, diceOf, hits, without } from "./rules.js";
import { Staging } from "./staging.js";
import { TableHand } from "./table-hand.js";

/** @implements {GamePage<TavlaEvent, Match>} */
export class TavlaPage {
  /** @type {Match} */ #match = /** @type {any} */ (null);
  /** What is on show while an event is acted out. @type {Partial<import("./board.js").Scene> | null} */
  #acting = null;
  #client;
  #board;
  #hand;
  #follow;
  ownThrow = new OwnThrow();

  /** @param {import("../common/table-client.js").TableClient} client @param {Ruleset} ruleset */
  constructor(client, ruleset) {
    this.events = ruleset.events;
    this.#follow = ruleset.follow;
    remember("forced");
    remember("mirrored", () => this.#board.fit());
    this.#client = client;
    this.#board = new Board(byId("room"), () => prefers("mirrored"));
    this.#hand = new TableHand(client, () => this.#match.offer !== null && this.#match.offer !== client.seat);
    handlePointer(this.#board, this.#hand, () => client.seat ?? 0);
    handleKeys(this.#board, this.#hand, () => this.#hand.advise());
    byId("advise").onclick = () => this.#hand.advise();
    byId("undo").onclick = () => this.#hand.undo();
    byId("confirm").onclick = () => this.#hand.confirm();
  }

  get match() {
    return this.#match;
  }

  get hand() {
    return this.#hand;
  }

  /** @param {Match} match */
  show(match) {
    this.#match = match;
    this.#takeTurn();
    this.#board.jumpTo(this.#scene());
    announceRoll(this.#client, match);
  }

  /** @param {TavlaEvent} event */
  async applyEvent(event) {
    const before = this.#match;
    if (event.type === "played") {
      const seenAlready = this.#hand.staging?.sent;
      this.#hand.staging = null;
      if (!seenAlready) await this.#actPlay(before, event.seat, event.moves);
    }
    this.#match = this.#follow(before, event);
    if (event.type === "opening_rolled") await this.#actRoll({ dice: event.dice, unused: event.dice, seat: null }, 900);
    if (event.type === "rolled") await this.#actRoll(this.#thrown(), 0, await this.#throwByHand());
    if ("dice" in event) announceRoll(this.#client, this.#match);
    if (event.type === "game_won" && event.how !== "resigned") await this.#hold({}, 600);
    const wasMyOffer = before.offer !== null && before.offer === this.#client.seat;
    const goesOn = event.type === "offer_declined" || event.type === "played"; // a move declines it too
    if (wasMyOffer && goesOn && this.#match.offer === null) notify(t("The offer was declined."));
    this.#acting = null;
  }

  render() {
    this.#takeTurn();
    const scene = this.#scene();
    this.#board.draw(scene);
    this.#board.dice.button.disabled = !this.#hand.open;
    this.#board.dice.button.classList.toggle("complete", !!this.#hand.open?.moves.length && this.#hand.open.complete);
    drawPanel(this.#client, this.#match, scene.sides, this.#hand.staging, this.status());
    drawResigning(this.#client, this.#match);
    drawLoser(this.#client);
  }

  /** What is expected now, as a headline and a line under it. @returns {[string, string]} */
  status() {
    if (this.ownThrow.isAwaited) return [t("Your turn"), t("Tap or flick the board.")];
    return statusWords(this.#client, this.#match, this.#hand.staging);
  }

  fact() {
    const { turn } = this.#client.table;
    return turn && this.#match.dice ? turnFact(turn.number, this.#match) : null;
  }

  /** @param {Outcome} outcome @param {Placing[]} placings */
  tableResult(outcome, placings) {
    return matchResult(this.#client, this.#match, outcome, placings);
  }

  roundResult() {
    return gameResult(this.#client, this.#match);
  }

  /** Keep the hand's staging in step with the turn. A new view of the same turn leaves staged moves alone. */
  #takeTurn() {
    const { seat, table } = this.#client;
    const { dice, mover, sides } = this.#match;
    if (seat === null || table.turn?.seat !== seat || mover !== seat || !dice || this.#acting) {
      this.#hand.staging = null;
    } else if (this.#hand.staging?.turn !== table.turn.number) {
      this.#hand.staging = new Staging(table.turn.number, seenBy(sides, seat), dice);
      if (prefers("forced")) this.#hand.playIfForced();
    }
  }

  /** @returns {import("./board.js").Scene} */
  #scene() {
    const near = this.#client.seat ?? 0;
    const { staging, open, routes } = this.#hand;
    const { sides, last, won } = this.#match;
    return {
      near,
      sides: staging ? seenBy(staging.position, near) : sides,
      thrown: this.#thrown(),
      cube: cubeOf(this.#match),
      last: last?.seat === this.#client.seat || won ? null : last,
      sources: open?.sources ?? [],
      landings: [...routes.keys()],
      sketches: open?.advised ? [{ kind: "better", seat: near, from: open.start, moves: open.moves }] : [],
      ...this.#acting,
    };
  }

  /** @returns {import("./dice.js").Throw | null} */
  #thrown() {
    const { dice: roll, mover: seat } = this.#match;
    if (!roll) return null;
    const { staging } = this.#hand;
    const dice = staging?.dice ?? diceOf(roll).sort((a, b) => b - a);
    const spent = this.#client.table.turn?.forced || staging?.complete;
    return { dice, unused: spent ? [] : (staging?.unused ?? dice), seat };
  }

  /** @param {Match} before @param {number} seat @param {Move[]} moves */
  async #actPlay(before, seat, moves) {
    let position = seenBy(before.sides, seat);
    let thrown = this.#thrown();
    for (const move of moves) {
      sound(hits(position, move) ? "hit" : "move");
      position = after(position, move);
      thrown &&= { ...thrown, unused: without(thrown.unused, move[1]) };
      await this.#hold({ sides: seenBy(position, seat), thrown, last: null }, motionWanted() ? 240 : 0);
    }
  }

  /** Wait for the player to throw, if they like to. A roll that cannot be played passes by itself, and cannot wait. */
  async #throwByHand() {
    const { seat, latest } = this.#client;
    const thrown = this.#match.mover === seat && !latest.turn?.forced ? this.ownThrow.offer() : null;
    if (thrown) await this.#hold({ thrown: null }, 0);
    return (await thrown) ?? 0;
  }

  /** @param {import("./dice.js").Throw | null} thrown @param {number} milliseconds */
  async #actRoll(thrown, milliseconds, angle = 0) {
    const held = this.#hold({ thrown }, milliseconds);
    this.#board.dice.tumble(angle);
    sound("dice");
    await held;
  }

  /** @param {Partial<import("./board.js").Scene>} scene @param {number} milliseconds */
  async #hold(scene, milliseconds) {
    this.#acting = scene;
    this.render();
    if (milliseconds) await this.#client.pauseToShow(milliseconds);
  }
}
