// The tab's title: how many notices are unread, whether a table waits for me, and the page's own name.

const own = document.title;
const parts = { unread: "", waiting: "", turn: "" };

/** @param {keyof typeof parts} part @param {string} text */
export function setTitlePart(part, text) {
  parts[part] = text;
  document.title = parts.unread + (parts.turn || parts.waiting) + own;
}
