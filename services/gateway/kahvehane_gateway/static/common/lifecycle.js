// How the events that every game shares change a table. The twin of the kernel's `evolve`.

/**
 * @param {Table} table @param {AnyEvent} event
 * @returns {Table | null} null for a game's own event, or one of a later release
 */
export function evolve(table, event) {
  /** @param {number} n @param {Partial<Seat>} changes */
  const changed = (n, changes) => table.seats.map((seat, each) => (each === n ? { ...seat, ...changes } : seat));
  switch (event.type) {
    case "opened": {
      const { table: id, setup, commitment, key, invited, places, deadline } = event;
      const waiting = { seats: [], round: 0, turns: 0, deadline, invited, places };
      return { id, setup, commitment, key, phase: "waiting", ...waiting };
    }
    case "seated": {
      /** @type {Seat} */
      const seat = { player: event.player, reserve: table.setup.timing.reserve };
      if (table.setup.teams?.length) seat.place = placesFor(table, event.player)[0];
      return {
        ...table,
        seats: [...table.seats, event.computer ? { ...seat, computer: true, contribution: "" } : seat],
      };
    }
    case "stood_up":
      return { ...table, seats: table.seats.filter((_, n) => n !== event.seat) };
    case "uninvited": {
      const { invited = [], places = [] } = table;
      const isKept = (/** @type {unknown} */ _, /** @type {number} */ n) => invited[n] !== event.player;
      return { ...table, invited: invited.filter(isKept), places: places.filter(isKept) };
    }
    case "place_chosen":
      return { ...table, seats: changed(event.seat, { place: event.place }) };
    case "filled": {
      const inPlace = table.seats.toSorted((a, b) => (a.place ?? 0) - (b.place ?? 0));
      const seats = inPlace.map(({ place: _, ...seat }) => seat);
      return { ...table, phase: "contributing", seats, deadline: event.deadline, invited: [], places: [] };
    }
    case "contributed":
      return { ...table, seats: changed(event.seat, { contribution: event.contribution }) };
    case "round_began": {
      const { reserve, refills } = table.setup.timing;
      const seats = table.seats.map(({ spent: _, ...seat }) => (refills ? { ...seat, reserve } : seat));
      return { ...table, phase: "playing", round: event.round, seats, deadline: undefined, ready: [] };
    }
    case "turn_began": {
      const { turn: number, seat, began, stopped, forced, deadline, owner_deadline } = event;
      return {
        ...table,
        began: number === 1 ? began : table.began,
        turns: number,
        turn: { number, seat, began, stopped, forced, owner_deadline },
        deadline: deadline ?? undefined,
      };
    }
    case "time_charged": {
      const seats = changed(event.seat, { reserve: event.reserve, spent: event.paused ? event.used : undefined });
      return { ...table, seats, turn: undefined, deadline: undefined };
    }
    case "reminded":
      return { ...table, turn: table.turn && { ...table.turn, reminded: true } };
    case "stood_in":
    case "returned":
      return { ...table, seats: changed(event.seat, { absent: event.type === "stood_in" }) };
    case "rest_began":
      return { ...table, phase: "resting", deadline: event.deadline };
    case "readied":
      return { ...table, ready: [...(table.ready ?? []), event.seat] };
    case "restored":
      return { ...table, restored: true };
    case "ended":
      return { ...table, phase: "ended", outcome: event.outcome, deadline: undefined };
    case "revealed":
      return { ...table, seed: event.seed };
    case "rematch_offered":
      return { ...table, rematch: { seat: event.seat, table: event.table } };
    default:
      return null;
  }
}

/** Those that nobody else has. One that is kept for the player is first. @param {Table} table @param {string | null} player */
export function placesFor({ setup, seats, invited = [], places = [] }, player) {
  const holders = new Map(places.map((place, n) => [invited[n], place]));
  for (const seat of seats) holders.set(seat.player, seat.place ?? 0);
  const own = holders.get(player ?? "");
  const free = [...Array(setup.seats).keys()].filter((place) => ![...holders.values()].includes(place));
  return own === undefined ? free : [own, ...free];
}
