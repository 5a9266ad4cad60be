// Text in the reader's language. The page carries the catalogue; the source text is English.

/** @type {Record<string, string[]>} */
const catalogue = JSON.parse(document.getElementById("messages")?.textContent ?? "{}");

/** @param {string} text @param {Record<string, string | number>} values */
function fill(text, values) {
  return text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** @param {string} text @param {Record<string, string | number>} [values] */
export function t(text, values = {}) {
  return fill(catalogue[text]?.[0] || text, values);
}

/**
 * Text that depends on a count, which it may name as {n}.
 * @param {string} one @param {string} many @param {number} n @param {Record<string, string | number>} [values]
 */
export function tn(one, many, n, values = {}) {
  const forms = catalogue[one] ?? [one, many];
  return fill(forms[n === 1 ? 0 : forms.length - 1], { n, ...values });
}

/** With a real minus sign, which no line is broken after. @param {number} score */
export const scoreText = (score) => String(score).replace("-", "−");
