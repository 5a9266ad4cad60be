interface TournamentNotes {
  player: string;
  commitment: string;
  contribution: string;
}

/** An event in a tournament's record, as the verifier reads it. */
type TournamentEvent = { type: string } & Record<string, any>;

/** A side is named by its place in the draw. `round` counts from 1, and `place` from 0. */
interface TournamentPairing {
  round: number;
  place: number;
  sides: number[];
}

interface TournamentResult {
  how: "played" | "forfeit" | "bye" | "awarded" | "reported";
  /** By the match's sides. Null is a side that forfeited. */
  ranks: (number | null)[];
  scores: number[];
  /** The hash of its table's record, if that decided it. */
  record?: string | null;
}

interface TournamentMatch extends TournamentPairing {
  result?: TournamentResult;
  /** Its table is open, or a player at its real board has given a score. */
  isUnderWay?: boolean;
}

interface TournamentState {
  terms: Record<string, any>;
  isOver: boolean;
  /** The players of each side. */
  sides: string[][];
  /** How many of the sides, from the first, are seeded. */
  seeded: number;
  /** How many of the sides were in the draw. The others came late. */
  drawn: number;
  withdrawn: string[];
  /** In the order in which they were paired. */
  matches: TournamentMatch[];
}

interface TournamentFormat {
  /** The matches that are due now. */
  pairings(tournament: TournamentState): TournamentPairing[];
  /** By side. More is better. */
  merits(tournament: TournamentState): number[][];
  /** The matches that a latecomer could join, in order of preference. Null is to wait for the next round. */
  vacancies(tournament: TournamentState): (TournamentPairing | null)[];
  /** The ranking states the merits after the first. */
  hasTiebreaks?: boolean;
  /** Its pairings depend on the scores too, and not only on who won. */
  pairsByScores?: boolean;
}
