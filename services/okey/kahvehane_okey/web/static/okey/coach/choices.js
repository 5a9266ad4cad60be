// The options of an advice, in the form that the pages use.

const DEFAULTS = {
  plan: 0,
  groups: [],
  by_pairs: false,
  distance: 0,
  helping: [],
  helping_count: 0,
  feeds: 0,
  penalty: 0,
};

/** The server leaves defaults out. @param {Advice} advice @returns {Choice[]} the best first */
export function choicesIn({ position, options, plans }) {
  const nothingLaid = { rack: position.rack, laid: [], points: 0 };
  return options.map((option) => ({ ...DEFAULTS, ...nothingLaid, ...plans?.[option.plan ?? 0], ...option }));
}

/** @param {{action: Choice["action"]}} choice */
export const getsTile = ({ action }) => action === "draw" || action === "take";
