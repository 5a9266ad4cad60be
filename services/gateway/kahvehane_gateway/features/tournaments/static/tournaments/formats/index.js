// The formats, by the name in a tournament's terms. They check the kernel's, and share no code with them.

import { BY_TABLES } from "./by-tables.js";
import { CONSOLATION } from "./consolation.js";
import { GROUPS } from "./groups.js";
import { KNOCKOUT } from "./knockout.js";
import { LIVES } from "./lives.js";
import { ROUND_ROBIN } from "./round-robin.js";
import { SWISS, SWISS_OF_PAIRS } from "./swiss.js";
import { SWISS_BY_TABLES } from "./swiss-tables.js";

/** @type {Record<string, {usual: TournamentFormat, forPairs?: TournamentFormat, forFourSeats?: TournamentFormat}>} */
const FORMATS = {
  consolation: { usual: CONSOLATION },
  groups: { usual: GROUPS },
  knockout: { usual: KNOCKOUT, forFourSeats: BY_TABLES },
  lives: { usual: LIVES },
  round_robin: { usual: ROUND_ROBIN },
  swiss: { usual: SWISS, forPairs: SWISS_OF_PAIRS, forFourSeats: SWISS_BY_TABLES },
};

/** @param {Record<string, any>} terms */
export function formatOf(terms) {
  const { usual, forPairs = usual, forFourSeats = usual } = FORMATS[terms.format];
  if (terms.seats > 2 * terms.side_size) return forFourSeats;
  return terms.side_size > 1 ? forPairs : usual;
}
