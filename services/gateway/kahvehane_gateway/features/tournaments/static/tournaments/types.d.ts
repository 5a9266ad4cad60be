interface TournamentNotes {
  player: string;
  commitment: string;
  contribution: string;
}

interface TournamentMatch {
  round: number;
  place: number;
  sides: number[];
  ranks: (number | null)[];
  scores: number[];
}

/** An event in a tournament's record, as verify.js reads it. */
type TournamentEvent = { type: string } & Record<string, any>;
