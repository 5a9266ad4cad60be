// The board on the screen. It draws the scene that it is given and decides nothing.

import { drawn, element, setAttribute, setText } from "../common/dom.js";
import { t } from "../common/words.js";
import { arrowsOf } from "./arrows.js";
import { Checkers } from "./checkers.js";
import { Cube } from "./cube.js";
import { Dice } from "./dice.js";
import { Geometry, put } from "./geometry.js";
import { BAR, borneOff, landing, OFF, START } from "./rules.js";
import { woodwork } from "./artwork.js";

/**
 * @typedef {object} Scene
 * @property {Side[]} sides by seat
 * @property {number} near the seat at the bottom
 * @property {import("./dice.js").Throw | null} thrown
 * @property {Match["last"]} last the play to mark
 * @property {number[]} sources the near side's points that can move
 * @property {number[]} landings the near side's points to light up
 * @property {import("./cube.js").CubeShown | null} [cube]
 * @property {number} [numberedFor] the seat whose numbers the points bear, if not the near one
 * @property {import("./arrows.js").Sketch[]} [sketches] plays to draw as arrows
 */

export class Board {
  /** @type {Scene} */
  #scene = { sides: [START, START], near: 0, thrown: null, last: null, sources: [], landings: [] };
  #wood = element("div", "wood");
  #marks = element("div", "layer");
  #numbers = Array.from({ length: 24 }, () => element("span", "number"));
  #arrows = drawn("svg", { class: "layer arrows", "aria-hidden": "true" });
  #room;
  #mirrored;
  root = element("div", "board");
  /** A button for each of the near side's points, from OFF to BAR. */
  points = Array.from({ length: BAR + 1 }, () => element("button", "point"));

  /** @param {HTMLElement} room the space to fill @param {() => boolean} mirrored */
  constructor(room, mirrored) {
    this.#room = room;
    this.#mirrored = mirrored;
    const pieces = element("div", "layer");
    this.points.forEach((button, point) => (button.dataset.point = String(point)));
    const numbers = Object.assign(element("div", "layer", ...this.#numbers), { ariaHidden: "true" });
    this.root.append(this.#wood, numbers, this.#marks, pieces, this.#arrows, ...this.points);
    this.checkers = new Checkers(pieces);
    this.cube = new Cube(this.root);
    this.dice = new Dice(this.root);
    room.append(this.root);
    this.geometry = this.#measure();
    new ResizeObserver(() => this.fit()).observe(room);
  }

  fit() {
    const geometry = (this.geometry = this.#measure());
    const { style, classList, dataset } = this.root;
    style.setProperty("--unit", `${geometry.scale}px`);
    style.width = `${geometry.width * geometry.scale}px`;
    style.height = `${geometry.height * geometry.scale}px`;
    classList.toggle("upright", geometry.upright);
    const shape = `${geometry.depth}/${geometry.matrix}`;
    if (dataset.shape !== shape) this.#wood.innerHTML = woodwork(geometry);
    dataset.shape = shape;
    this.points.forEach((button, point) => {
      const area = geometry.area(point);
      put(button, area);
      button.style.width = `${area.width}px`;
      button.style.height = `${area.height}px`;
    });
    this.#numbers.forEach((label, n) => put(label, geometry.label(n + 1)));
    this.jumpTo(this.#scene);
  }

  /** Draw without animation. @param {Scene} scene */
  jumpTo(scene) {
    this.root.classList.add("still");
    this.draw(scene);
    void this.root.offsetWidth; // the pieces must be in place before transitions come back
    this.root.classList.remove("still");
  }

  /** @param {Scene} scene */
  draw(scene) {
    this.#scene = scene;
    const { sides, near, thrown, sources, landings, sketches = [], numberedFor = near } = scene;
    this.#numbers.forEach((label, n) => setText(label, String(numberedFor === near ? n + 1 : 24 - n)));
    this.#arrows.replaceChildren(...sketches.flatMap((each) => arrowsOf(each, this.geometry, near)));
    this.checkers.arrange(sides, this.geometry, near);
    this.cube.show(scene.cube ?? null, this.geometry, near);
    this.dice.show(thrown, this.geometry, near);
    for (const point of sources) this.checkers.stack(near, point).at(-1)?.classList.add("movable");
    this.#marks.replaceChildren(
      ...this.#trail(scene),
      ...landings.map((point) => this.#nextSlot("landing", near, point)),
    );
    this.points.forEach((button, point) => {
      setAttribute(button, "tabindex", sources.includes(point) ? "0" : "-1");
      button.classList.toggle("source", sources.includes(point));
      button.classList.toggle("lit", landings.includes(point));
      setAttribute(button, "aria-label", describe(point, sides[near], sides[1 - near]));
    });
  }

  #measure() {
    return new Geometry(this.#room.clientWidth || 1, this.#room.clientHeight || 1, this.#mirrored());
  }

  /** Dots the checkers that the last play brought, and returns a ring for each place that it left. @param {Scene} scene */
  #trail({ last }) {
    if (!last) return [];
    const gained = Array(BAR + 1).fill(0);
    for (const move of last.moves) {
      gained[move[0]] -= 1;
      gained[landing(move)] += 1;
    }
    return gained.flatMap((count, point) => {
      if (count > 0)
        for (const each of this.checkers.stack(last.seat, point).slice(-count)) each.classList.add("arrived");
      return Array.from({ length: Math.max(0, -count) }, (_, n) => this.#nextSlot("vacated", last.seat, point, n));
    });
  }

  /** A mark where the next checker on this point would lie. @param {string} kind @param {number} seat @param {number} point */
  #nextSlot(kind, seat, point, further = 0) {
    const mark = element("div", `mark ${kind}${point === OFF ? " off" : ""}`);
    const n = this.checkers.stack(seat, point).length + further;
    put(mark, this.geometry.checker(seat === this.#scene.near, point, n, n + 1));
    return mark;
  }
}

/** @param {number} point @param {Side} own @param {Side} other */
function describe(point, own, other) {
  if (point === OFF) return t("Borne off: {n}", { n: borneOff(own) });
  if (point === BAR)
    return t("Bar: {own} of yours, {other} of the opponent's", { own: own[BAR - 1], other: other[BAR - 1] });
  if (own[point - 1]) return t("Point {point}: {n} of yours", { point, n: own[point - 1] });
  if (other[24 - point]) return t("Point {point}: {n} of the opponent's", { point, n: other[24 - point] });
  return t("Point {point}: empty", { point });
}
