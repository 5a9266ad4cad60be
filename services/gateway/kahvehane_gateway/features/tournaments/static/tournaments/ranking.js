// A finished tournament's ranking, from its results. It is written apart from the kernel's formats, to check them.

/** The sides that did not forfeit, the best first. @param {TournamentMatch} match */
function inOrder({ sides, ranks }) {
  const rankOf = (/** @type {number} */ side) => ranks[sides.indexOf(side)] ?? 0;
  return sides.filter(rankOf).sort((a, b) => rankOf(a) - rankOf(b) || a - b);
}

/** @param {TournamentMatch} match */
const winnerOf = ({ sides, ranks }) =>
  ranks.filter((rank) => rank === 1).length === 1 ? sides[ranks.indexOf(1)] : null;

/** @param {number[]} numbers */
const total = (numbers) => numbers.reduce((sum, each) => sum + each, 0);

/** @typedef {{terms: Record<string, any>, count: number, matches: TournamentMatch[]}} Field */
/** More is better. @typedef {(field: Field, side: number) => number[]} Merit */

const roundsFor = (/** @type {number} */ sides) => Math.ceil(Math.log2(sides));
const matchesOf = (/** @type {Field} */ field, /** @type {number} */ side) =>
  field.matches.filter((match) => match.sides.includes(side));
const winsOf = (/** @type {Field} */ field, /** @type {number} */ side) =>
  field.matches.filter((match) => winnerOf(match) === side).length;
const opponentsIn = (/** @type {TournamentMatch} */ match, /** @type {number} */ side) =>
  match.sides.filter((each) => each !== side);
const beats = (/** @type {number[]} */ one, /** @type {number[]} */ other) =>
  (one.map((part, n) => part - other[n]).find(Boolean) ?? 0) > 0;

/** The round after its last win between these two rounds, and whether it won the match for third place. @param {Field} field @param {number} side @param {number} first @param {number} final */
function progressOf(field, side, first, final) {
  const own = matchesOf(field, side).filter(({ round }) => first <= round && round <= final);
  const isForThird = (/** @type {TournamentMatch} */ match) => match.round === final && match.place === 1;
  const reached = own.filter((match) => !isForThird(match)).map((match) => match.round + +(inOrder(match)[0] === side));
  return [Math.max(0, ...reached), +own.some((match) => isForThird(match) && inOrder(match)[0] === side)];
}

/** @type {Merit} */
function byTables(field, side) {
  const last = matchesOf(field, side).at(-1);
  const place = last ? inOrder(last).indexOf(side) : -1;
  return [last?.round ?? 0, place < 0 ? 0 : field.terms.seats - place];
}

/** @type {Record<string, Merit>} */
const MERITS = {
  knockout: (field, side) => progressOf(field, side, 1, roundsFor(field.count)),

  swiss(field, side) {
    const opponents = matchesOf(field, side).flatMap((match) => opponentsIn(match, side));
    return [winsOf(field, side), total(opponents.map((each) => winsOf(field, each)))];
  },

  round_robin(field, side) {
    const [own, wins] = [matchesOf(field, side), winsOf(field, side)];
    const won = own.filter((match) => winnerOf(match) === side);
    const amongTied = won.filter((match) => winsOf(field, opponentsIn(match, side)[0]) === wins);
    const leads = own.map(({ sides, scores: [one = 0, other = 0] }) => (sides[0] === side ? one - other : other - one));
    return [wins, amongTied.length, total(leads)];
  },

  lives(field, side) {
    const own = matchesOf(field, side);
    const left = field.terms.lives - own.filter((match) => winnerOf(match) !== side).length;
    return [(own.at(-1)?.round ?? 0) + +(left > 0), left];
  },

  consolation(field, side) {
    const final = roundsFor(field.count);
    const [reached, third] = progressOf(field, side, 1, final);
    const [consoled] = progressOf(field, side, final + 1, Infinity);
    return reached >= final - 1 ? [1, reached, third] : [0, consoled, consoled ? 0 : reached];
  },

  groups(field, side) {
    const groups = Math.min(Math.ceil(field.count / field.terms.group_size), Math.floor(field.count / 3));
    const largest = Math.ceil(field.count / groups);
    const first = largest + (largest % 2);
    const [reached, third] = progressOf(field, side, first, first - 1 + roundsFor(2 * groups));
    if (reached) return [reached, third];
    const inGroups = { ...field, matches: field.matches.filter(({ round }) => round < first) };
    const meritOf = (/** @type {number} */ whose) => [...MERITS.round_robin(inGroups, whose), -whose];
    const fellows = [...Array(field.count).keys()].filter((each) => each % groups === side % groups);
    return [0, -fellows.filter((each) => beats(meritOf(each), meritOf(side))).length];
  },
};

/** By side. @param {Record<string, any>} terms @param {number} count of sides @param {TournamentMatch[]} matches */
export function ranksOf(terms, count, matches) {
  const meritOf = terms.seats > 2 * terms.side_size ? byTables : MERITS[terms.format];
  const merits = Array.from({ length: count }, (_, side) => meritOf({ terms, count, matches }, side));
  return merits.map((own) => 1 + merits.filter((other) => beats(other, own)).length);
}
