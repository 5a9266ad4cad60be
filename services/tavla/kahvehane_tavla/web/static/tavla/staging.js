// A play being put together. The position is always worked out from the start, so undoing is only forgetting.

import { after, diceOf, landing, nextMoves, obstacle, OFF, without } from "./rules.js";

export class Staging {
  /** One entry for each tap or drag, which may be several moves. @type {Move[][]} */
  #gestures = [];
  sent = false;
  /** Whether the moves are the computer's advice. */
  advised = false;

  /** @param {number} turn @param {Position} start @param {number[]} roll */
  constructor(turn, start, roll) {
    this.turn = turn;
    this.start = start;
    /** In the order that taps use them. */
    this.dice = diceOf(roll).sort((a, b) => b - a);
  }

  get moves() {
    return this.#gestures.flat();
  }

  get position() {
    return this.moves.reduce(after, this.start);
  }

  get unused() {
    return this.moves.reduce((dice, [, die]) => without(dice, die), this.dice);
  }

  /** The points whose checkers can move now, from the back. */
  get sources() {
    return [...new Set(this.#next().map(([point]) => point))].sort((a, b) => b - a);
  }

  get complete() {
    return !this.#next().length;
  }

  /** The move that a tap makes: by the first die that can, or by `die`. @param {number} point @param {number} [die] */
  tap(point, die) {
    return this.#next().find((move) => move[0] === point && (die ?? move[1]) === move[1]);
  }

  /** Why the checker on this point cannot move, as a refusal's code. @param {number} point */
  whyNot(point) {
    const causes = this.unused.map((die) => obstacle(this.position, [point, die]));
    if (!causes.includes(null)) return causes[0];
    return this.#playsTwo() ? "die_wasted" : "larger_die";
  }

  /** Everywhere that one checker can go from this point, and the shortest way. @param {number} point */
  routes(point) {
    /** @type {Map<number, Move[]>} */
    const routes = new Map();
    const paths = [{ at: point, position: this.position, dice: this.unused, moves: /** @type {Move[]} */ ([]) }];
    for (const { at, position, dice, moves } of paths) {
      for (const move of nextMoves(position, dice).filter(([from]) => from === at)) {
        const to = landing(move);
        const route = [...moves, move];
        const known = routes.get(to);
        const thriftier = to === OFF && known?.length === route.length && move[1] < known[known.length - 1][1];
        if (!known || thriftier) routes.set(to, route);
        paths.push({ at: to, position: after(position, move), dice: without(dice, move[1]), moves: route });
      }
    }
    return routes;
  }

  /** @param {Move[]} moves */
  add(moves) {
    this.#gestures.push(moves);
  }

  /** Put the computer's advice in place of whatever was staged. @param {Move[]} moves */
  follow(moves) {
    this.#gestures = [moves];
    this.advised = true;
  }

  undo() {
    this.advised = false;
    this.#gestures.pop();
  }

  swap() {
    this.dice.reverse();
  }

  #next() {
    return nextMoves(this.position, this.unused);
  }

  #playsTwo() {
    const [move] = this.#next();
    return !!move && nextMoves(after(this.position, move), without(this.unused, move[1])).length > 0;
  }
}
