// A match review, as docs/api.md describes it.

interface ReviewedTurn {
  game: number;
  score: number[];
  sides: Side[];
  seat: number;
  dice: number[];
  opening: boolean;
  moves: Move[];
  choices: number;
  best: Move[];
  loss: number;
  size: "slip" | "mistake" | "blunder" | null;
  cost: number;
  luck: number;
  better_rolls: number;
  chances: number;
  cube?: { value: number; owner: number | null; crawford: boolean };
  cube_decision?: { chosen: CubeAction; best: CubeAction; no_double: number; double_taken: number };
}
interface ReviewProgress {
  ready: boolean;
  done: number;
  turns: number;
  ahead: number;
}
/** One of the two is given. */
interface ReviewSource {
  table?: string;
  import?: string;
}
interface ReviewedSeat {
  decisions: number;
  mean_loss: number;
  cost: number;
  luck: number;
  doubles: number;
  doubles_expected: number;
}
interface Review {
  winner: number;
  decided_by: "luck" | "skill" | "both" | "forfeit";
  seats: ReviewedSeat[];
  turns: ReviewedTurn[];
  shares: { luck: number; play: number; resignations: number; timeout: number } | null;
}
