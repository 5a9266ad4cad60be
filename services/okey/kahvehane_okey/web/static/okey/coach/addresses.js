// A seat's turn in an address, which a review and a replay both open at.

const ENDS_A_TURN = ["discarded", "finished"];

/** @param {TurnAddress} address */
export const hashOf = ({ hand, seat, turn, isDraw }) =>
  `hand-${hand + 1}-seat-${seat + 1}-turn-${turn}${isDraw ? "-draw" : ""}`;

/** @param {string} hash @returns {TurnAddress | null} */
export function addressIn(hash) {
  const [found, hand, seat, turn, draw] = hash.match(/^#hand-(\d+)-seat-([1-4])-turn-(\d+)(-draw)?$/) ?? [];
  return found ? { hand: Number(hand) - 1, seat: Number(seat) - 1, turn: Number(turn), isDraw: !!draw } : null;
}

/** One for each step. A turn that was cut short has the number 0. @param {Step<{felt: OpenFelt}[], TileEvent>[]} steps @returns {TurnAddress[]} */
export function addressesOf(steps) {
  /** @type {Record<string, number>} */
  const turns = {};
  return steps.map(({ seat, before, events }) => {
    const { hand } = before[0].felt;
    if (!events.some((event) => ENDS_A_TURN.includes(event.type))) return { hand, seat, turn: 0 };
    const key = `${hand}/${seat}`;
    turns[key] = (turns[key] ?? 0) + 1;
    return { hand, seat, turn: turns[key] };
  });
}
