interface Step<S> {
  seat: number;
  /** Milliseconds. */
  used: number;
  table: Table;
  /** The game's own, during the turn. */
  events: TableEvent[];
  before: S;
  after: S;
}

/** The part of a replay that knows the game. */
interface Projector<S> {
  /** Whether a viewpoint can be nobody's, and see everything. */
  seesAll: boolean;
  roundName(round: number): string;
  words(step: Step<S>, viewpoint: number | null): string;
  draw(n: number, viewpoint: number | null, animated: boolean): void;
}
