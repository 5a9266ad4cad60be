// The tab's title: how many notices are unread, whether it is my turn, and the page's own name.

const own = document.title;
const parts = { unread: "", turn: "" };

/** @param {keyof typeof parts} part @param {string} text */
export function setTitlePart(part, text) {
  parts[part] = text;
  document.title = parts.unread + parts.turn + own;
}
