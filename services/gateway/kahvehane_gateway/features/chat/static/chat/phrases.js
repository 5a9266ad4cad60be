// The chat's ready-made lines, which each reader sees in their own language.

/** @typedef {{number: number, player: string, at: number, text: string, phrase: string | null, remark?: string | null}} Line */

/** A remark's words are on the button that says it. @param {Line} line */
export function wordsOf({ phrase, remark, text }) {
  const button = document.querySelector(`#say [name=remark][value="${CSS.escape(remark ?? phrase ?? "")}"]`);
  return button?.getAttribute("data-words") ?? button?.textContent ?? text;
}

/** What the line orders for the table, if anything. @param {Line} line */
export const drinkOf = (line) => line.remark?.match(/^order_(tea|coffee|soda)$/)?.[1];
