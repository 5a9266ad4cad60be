// The chances of the match, turn by turn. Above the middle the near seat is ahead.

import { drawn, element } from "../../common/dom.js";

export class Graph {
  #cursor = element("div", "cursor");
  #count;

  /** @param {HTMLElement} frame @param {ReviewedTurn[]} turns @param {number} near @param {(n: number) => void} go */
  constructor(frame, turns, near, go) {
    const count = (this.#count = turns.length);
    const depth = (/** @type {ReviewedTurn} */ turn) => 100 * (near ? turn.chances : 1 - turn.chances);
    const line = `M0 50${turns.map((turn, n) => `L${n + 1} ${depth(turn)}`).join("")}`;
    const games = turns.flatMap((turn, n) => (n && turn.game !== turns[n - 1].game ? [`M${n} 0V100`] : []));
    const picture = drawn("svg", { viewBox: `0 0 ${count} 100`, preserveAspectRatio: "none", "aria-hidden": "true" });
    picture.append(
      drawn("path", { class: `ground seat-${1 - near}`, d: `M0 0H${count}V100H0Z` }),
      drawn("path", { class: `ground seat-${near}`, d: `${line}V100H0Z` }),
      drawn("path", { class: "rule", d: `M0 50H${count}${games.join("")}` }),
      drawn("path", { class: "line", d: line }),
    );
    const dots = turns.flatMap((turn, n) => {
      if (!turn.size || turn.size === "slip") return [];
      const dot = element("i", `dot ${turn.size}`);
      dot.style.left = `${(100 * (n + 1)) / count}%`;
      dot.style.top = `${depth(turn)}%`;
      return [dot];
    });
    frame.append(picture, this.#cursor, ...dots);
    frame.onpointerdown = frame.onpointermove = ({ buttons, clientX }) => {
      const { left, width } = frame.getBoundingClientRect();
      if (buttons) go(Math.round(((clientX - left) / width) * count) - 1);
    };
  }

  /** @param {number} n */
  pointAt(n) {
    this.#cursor.style.left = `${(100 * (n + 1)) / this.#count}%`;
  }
}
