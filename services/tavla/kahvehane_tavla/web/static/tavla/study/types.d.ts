// What the coach answers, as docs/coach.md describes it.

interface AskedPosition {
  mover: Side;
  opponent: Side;
  dice: number[] | null;
  away: number[] | null;
  cube: number | null;
  owner: "mover" | "opponent" | null;
  crawford: boolean;
}
interface Attempt {
  moves?: Move[];
  cube?: CubeAction;
}
interface Endings {
  win: number;
  mars: number;
  marsed: number;
}
interface Analysis {
  chances: Endings;
  plays: { moves: Move[]; chances: Endings; equity: number; loss: number }[];
  cube: { double: boolean; take: boolean; no_double: number; double_taken: number } | null;
  attempt: { loss: number; size: ReviewedTurn["size"]; right: boolean } | null;
}

/** An error to try again. */
interface Exercise {
  situation: Situation;
  /** The question is whether to take, and it is for the mover's opponent. */
  answering: boolean;
  played: Attempt;
  judge(attempt: Attempt): Promise<Analysis>;
}

interface ImportedMatch {
  game: "tavla" | "backgammon";
  length: number;
  score: number[];
  games: { number: number; score: number[]; crawford: boolean; events: TableEvent[] }[];
}
