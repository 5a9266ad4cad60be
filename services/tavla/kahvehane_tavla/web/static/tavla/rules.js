// The moves of tavla, so that the board answers at once. The referee checks every play again.

export const BAR = 25;
export const OFF = 0;
export const CHECKERS = 15;
const HOME = 6;

/** @type {Side} */
export const START = [0, 0, 0, 0, 0, 5, 0, 3, 0, 0, 0, 0, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0];

/** @param {Side} side */
export const borneOff = (side) => side.reduce((left, count) => left - count, CHECKERS);

/** If the game ended now: 1 for a plain loss, 2 for a mars, and 3 for a katmerli mars. @param {Side} side */
export function multipleLost(side) {
  if (borneOff(side)) return 1;
  return side.slice(18).some(Boolean) ? 3 : 2; // in the winner's home, or on the bar
}

/** @param {Side} side */
export const pips = (side) => side.reduce((sum, count, index) => sum + count * (index + 1), 0);

/** @param {Move} move */
export const landing = ([point, die]) => Math.max(OFF, point - die);

/** The dice to be played: a double is four. @param {number[]} roll */
export const diceOf = ([a, b]) => (a === b ? [a, a, a, a] : [a, b]);

/** @param {number[]} dice @param {number} die */
export const without = (dice, die) => dice.toSpliced(dice.indexOf(die), 1);

/** @param {Position} position @param {Move} move */
export const hits = ([, opponent], move) => landing(move) !== OFF && opponent[24 - landing(move)] === 1;

/** Why a checker cannot make this move, as a refusal's code. @param {Position} position @param {Move} move */
export function obstacle([mover, opponent], [point, die]) {
  if (!mover[point - 1]) return "no_checker";
  if (mover[BAR - 1] && point !== BAR) return "must_enter";
  if (point > die) return opponent[24 - (point - die)] > 1 ? "point_closed" : null;
  if (mover.slice(HOME).some(Boolean)) return "not_all_home";
  return point < die && mover.slice(point, HOME).some(Boolean) ? "checker_behind" : null;
}

/** @param {Position} position @param {Move} move @returns {Position} */
export function after(position, move) {
  const mover = [...position[0]];
  const opponent = [...position[1]];
  mover[move[0] - 1] -= 1;
  if (landing(move) !== OFF) mover[landing(move) - 1] += 1;
  if (hits(position, move)) {
    opponent[24 - landing(move)] = 0;
    opponent[BAR - 1] += 1;
  }
  return [mover, opponent];
}

/** The moves that could be made if no other die had to be thought of. @param {Position} position @param {number[]} dice */
function possible(position, dice) {
  /** @type {Move[]} */
  const moves = [];
  for (const die of new Set(dice)) {
    for (let point = BAR; point > OFF; point--) if (!obstacle(position, [point, die])) moves.push([point, die]);
  }
  return moves;
}

/** How many of these dice can be played, at best. @param {Position} position @param {number[]} dice @returns {number} */
function playable(position, dice) {
  let most = 0;
  for (const move of possible(position, dice)) {
    most = Math.max(most, 1 + playable(after(position, move), without(dice, move[1])));
    if (most === dice.length) break;
  }
  return most;
}

/** The moves that can come next in a legal play. @param {Position} position @param {number[]} dice those unused @returns {Move[]} */
export function nextMoves(position, dice) {
  const most = playable(position, dice);
  const candidates = possible(position, dice);
  const moves = candidates.filter((move) => 1 + playable(after(position, move), without(dice, move[1])) === most);
  const larger = Math.max(...moves.map(([, die]) => die));
  const legal = most === 1 ? moves.filter(([, die]) => die === larger) : moves;
  // The last checker need not take the long way, unless that way hits.
  const shortCut = borneOff(position[0]) === CHECKERS - 1 && !legal.every((move) => hits(position, move));
  return candidates.filter((move) => legal.includes(move) || (shortCut && landing(move) === OFF));
}

/** Each position that the roll can reach, with one way there. @param {Position} start @param {number[]} roll */
export function plays(start, roll) {
  /** @type {Map<string, {position: Position, moves: Move[]}>} */
  const ends = new Map();
  const seen = new Set();
  /** @param {Position} position @param {number[]} dice @param {Move[]} moves */
  function walk(position, dice, moves) {
    if (seen.has(`${position}/${dice}`)) return;
    seen.add(`${position}/${dice}`);
    const next = nextMoves(position, dice);
    if (!next.length && moves.length) ends.set(`${position}`, { position, moves });
    for (const move of next) walk(after(position, move), without(dice, move[1]), [...moves, move]);
  }
  walk(start, diceOf(roll), []);
  return [...ends.values()];
}
