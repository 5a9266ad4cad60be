interface Step<S, E extends AnyEvent = AnyEvent> {
  seat: number;
  /** The computer played it for a person who had left. */
  standIn: boolean;
  /** Milliseconds, if they are known. */
  used: number | null;
  table: Table;
  /** The game's own, and people leaving and returning. */
  events: E[];
  before: S;
  after: S;
}

/** Something that a seat did, in words that follow its name. With no seat, it stands alone. */
interface ReplayAction {
  seat: number | null;
  text: string;
}

/** The part of a replay that knows the game. */
interface ReplayView<S, E extends AnyEvent = AnyEvent> {
  /** For a game with secrets: the name of the viewpoint that sees everything. */
  wholeView?: string;
  /** For a match that was played at no table here. */
  result?: string;
  roundName(round: number): string;
  actionsIn(event: E, step: Step<S, E>, viewpoint: number | null): ReplayAction[];
  draw(n: number, viewpoint: number | null, animated: boolean): void;
}
