/** What a player's browser wrote down for itself, and later holds the record to. */
interface Notes {
  table: string;
  seat: number;
  commitment: string;
  /** Seats that started with the computer. */
  computers: number[];
  /** Made here, after the commitment was stored. */
  contribution: string | null;
  /** It was told before play that another device had contributed for its seat. */
  elsewhere: boolean;
  /** It was later shown another seat. */
  reseated: boolean;
  shown: Fact[];
  heard?: Heard[];
}

/** The game's own events that one commit brought to a seat. */
type Heard = [version: number, turn: number, events: AnyEvent[]];

/** A moment of play, which begins with the number of its turn or hand, and what was on show then. */
type Fact = [when: string, what: string];

interface Fairness {
  table: string;
  commitment: string;
  seed: string;
  contributions: (string | null)[];
  /** The game's own summary of its luck. */
  [part: string]: unknown;
}

interface TableRecord<E extends AnyEvent = AnyEvent> extends Omit<Api["Record"], "fairness" | "commits"> {
  fairness: Fairness;
  commits: { version: number; events: { event: E }[] }[];
}

/** One table's luck: for a label, a number below each bound. */
type Draw = (label: string, bounds: number[]) => number[];

interface Fault {
  /** One that report.js knows, or one in the game's `LuckWords`. */
  kind: string;
  /** The turn or the hand. */
  n?: number;
}

/** A game's part in the verifier. */
interface GameVerifier<S = unknown, E extends AnyEvent = AnyEvent> {
  checkLuck(fairness: Fairness, events: E[], draw: Draw, seat: number): Findings;
  rules: Rules<S, E>;
  /** The default speaks of rolls. */
  words?: LuckWords;
}

interface LuckWords {
  checked: string;
  list: string;
  fixedBeforePlay(count: number): string;
  fromTheSeed(count: number): string;
  faults: Record<string, (n: number) => string>;
}

/** What a game makes of a record. */
interface Findings {
  seats: number;
  fault: Fault | null;
  /** Each roll or deal, with its turn or hand, and whose it was. */
  items: { n: number; seat: number | null; text: string; right: boolean }[];
  /** What a browser should have been shown, moment by moment. */
  facts: Map<string, string>;
}

interface Verdict {
  /** The first thing found wrong, or null if all is sound. */
  fault: Fault | null;
  /** What there was to check against, besides the record. */
  basis: "own" | "elsewhere" | "record";
  items: Findings["items"];
  turns: number;
}

/** A game's rules, as far as a record can be held to them. */
interface Rules<S, E extends AnyEvent = AnyEvent> {
  start(setup: Table["setup"]): S;
  follow(state: S, event: E): S;
  allows(state: S, event: E, table: Table): boolean;
  /** Null while there is more to play. */
  outcome(state: S): Outcome | null;
}
