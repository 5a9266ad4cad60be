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
