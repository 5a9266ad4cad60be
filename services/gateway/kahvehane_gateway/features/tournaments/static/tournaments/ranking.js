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

/** More is better. @param {Record<string, any>} terms @param {number} count @param {TournamentMatch[]} matches @param {number} side */
function meritOf(terms, count, matches, side) {
  const wins = (/** @type {number} */ whose) => matches.filter((match) => winnerOf(match) === whose).length;
  const own = matches.filter((match) => match.sides.includes(side));
  const opponentIn = (/** @type {TournamentMatch} */ match) => match.sides.filter((each) => each !== side);
  if (terms.seats > 2 * terms.side_size) {
    const last = own.at(-1);
    const place = last ? inOrder(last).indexOf(side) : -1;
    return [last?.round ?? 0, place < 0 ? 0 : terms.seats - place];
  }
  if (terms.format === "swiss") return [wins(side), total(own.flatMap(opponentIn).map(wins))];
  if (terms.format === "round_robin") {
    const amongTied = own.filter((match) => winnerOf(match) === side && wins(opponentIn(match)[0]) === wins(side));
    const leads = own.map(({ sides, scores: [one = 0, other = 0] }) => (sides[0] === side ? one - other : other - one));
    return [wins(side), amongTied.length, total(leads)];
  }
  const isForThird = (/** @type {TournamentMatch} */ match) =>
    match.round === Math.ceil(Math.log2(count)) && match.place === 1;
  const won = own.filter((match) => inOrder(match)[0] === side);
  return [1 + won.filter((match) => !isForThird(match)).length, Number(won.some(isForThird))];
}

/** By side. @param {Record<string, any>} terms @param {number} count of sides @param {TournamentMatch[]} matches */
export function ranksOf(terms, count, matches) {
  const merits = Array.from({ length: count }, (_, side) => meritOf(terms, count, matches, side));
  const beats = (/** @type {number[]} */ one, /** @type {number[]} */ other) =>
    (one.map((part, n) => part - other[n]).find(Boolean) ?? 0) > 0;
  return merits.map((own) => 1 + merits.filter((other) => beats(other, own)).length);
}
