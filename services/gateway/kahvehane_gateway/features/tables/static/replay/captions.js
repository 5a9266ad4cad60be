// A turn and a result in words, with each action under the name of whoever did it.

import { element } from "../common/dom.js";
import { absenceWords, together } from "../common/seats.js";
import { t } from "../common/words.js";

/**
 * @template S @param {Step<S>} step @param {ReplayView<S>} view @param {string[]} names
 * @param {number | null} viewpoint @returns {[HTMLElement, HTMLElement]} the first name, and all that follows it
 */
export function describeStep(step, view, names, viewpoint) {
  /** @type {{name: string, text: string}[]} */
  const told = step.events.flatMap((event) => {
    if (event.type === "stood_in") return [{ name: names[event.seat], text: t("left the table") }];
    if (event.type === "returned") return [{ name: names[event.seat], text: t("came back") }];
    const hasReturned = step.events.some((each) => each.type === "returned" && each.seat === step.seat);
    return view.actionsIn(event, step, viewpoint).map(({ seat, text }) => {
      const name = seat === null ? "" : names[seat];
      const byStandIn = step.standIn && seat === step.seat && !hasReturned;
      return { name: byStandIn ? t("Computer, for {name}", { name }) : name, text };
    });
  });
  const rest = told.flatMap(({ name, text }, n) => {
    if (n === 0) return [text];
    if (name === told[n - 1].name) return [`, ${text}`];
    return [" · ", ...(name ? [element("bdi", "", name), " "] : []), text];
  });
  return [element("bdi", "", told[0]?.name ?? names[step.seat]), element("span", "", ...rest)];
}

/** @param {Table} table @param {Placing[]} placings @param {string[]} names */
export function describeResult(table, placings, names) {
  const winners = names.filter((_, seat) => placings[seat].verdict === "won");
  const result = winners.length ? t("{name} won the match", { name: together(winners) }) : t("Nobody won");
  return [result, absenceWords(table, (seat) => names[seat])].filter(Boolean).join(". ");
}
