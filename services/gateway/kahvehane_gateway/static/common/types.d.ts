// The shapes that the server sends, as docs/api.md describes them.

interface Timing {
  turn: number;
  reserve: number;
  increment: number;
  no_show: number;
  rest: number;
  forced: number;
  refills?: boolean;
}
interface Outcome {
  /** A later release may add others. */
  reason: "played" | "resigned" | "timeout" | "no_show" | "expired" | "cancelled" | "declined";
  ranks: number[];
  scores: number[];
  feats: number[];
}
/** How a seat came out. The server works it out, and whoever has left ranks last. */
interface Placing {
  rank: number;
  verdict: "won" | "lost" | "drawn" | "unplayed";
}
interface Seat {
  player: string;
  reserve: number;
  computer?: boolean;
  absent?: boolean;
  contribution?: string;
  /** While a table with teams is waiting: the seat that this player will have. */
  place?: number;
  /** While its turn is paused: the time that the turn has used. */
  spent?: number;
}
interface Turn {
  number: number;
  seat: number;
  began: number;
  stopped: number;
  forced: boolean;
  reminded?: boolean;
  owner_deadline?: number;
}

interface Table {
  id: string;
  setup: {
    seats: number;
    timing: Timing;
    options: Record<string, any>;
    level?: "easy" | "medium" | "hard";
    practice?: boolean;
    correspondence?: boolean;
    challenge?: boolean;
    friendly?: boolean;
    teams?: number[];
    tournament?: string;
  };
  commitment: string;
  key: string;
  phase: "waiting" | "contributing" | "playing" | "resting" | "ended";
  seats: Seat[];
  round: number;
  turns: number;
  began?: number;
  deadline?: number;
  turn?: Turn;
  invited?: string[];
  places?: number[];
  ready?: number[];
  outcome?: Outcome;
  seed?: string;
  restored?: boolean;
  rematch?: { seat: number; table: string };
}

type TableEvent = { type: string } & Record<string, any>;
type Command = { type: string } & Record<string, unknown>;

interface ViewFrame {
  type: "view";
  version: number;
  seat: number | null;
  table: Table;
  game: any;
}
interface CommitFrame {
  type: "commit";
  version: number;
  time: number;
  events: TableEvent[];
}
interface TimeFrame {
  type: "time";
  time: number;
  running: boolean;
  stopped: number;
}
interface SpectatorsFrame {
  type: "spectators";
  players: { id: string; name: string; bot?: boolean; avatar?: string }[];
  more: number;
  strangers: number;
}
interface AcceptedFrame {
  type: "accepted";
  id: string;
  version: number;
}
interface RefusedFrame {
  type: "refused";
  id: string | null;
  code: string;
  detail: string;
}
type TableFrame = ViewFrame | CommitFrame | TimeFrame | SpectatorsFrame | { type: "said" };
type ServerFrame = TableFrame | AcceptedFrame | RefusedFrame;

/** What the server wrote into a table's page. */
interface TablePage {
  table: string;
  me: string | null;
  people: Record<string, { name: string; registered?: boolean; bot?: boolean; avatar?: string }>;
  publicUrl: string;
  /** The usual time that the computer takes over a step, in milliseconds. */
  computerPace: number;
}

/** One step of a first game's guide. Its words are in the game's guide.html. */
interface Lesson {
  name: string;
  /** By default it is due at once. */
  when?: () => boolean;
  /** It has been done, and needs no "Got it". */
  until?: () => boolean;
  /** A selector for what to outline meanwhile. */
  about?: string;
}

/** The part of a table's page that knows the game. */
interface GamePage {
  /** The types of the game's own events. */
  events: string[];
  /** Jump to a whole view. */
  show(view: any): void;
  /** Act out one of the game's own events. The next one waits for this. */
  applyEvent(event: TableEvent): Promise<void>;
  /** Something changed: draw again. */
  render(): void;
  /** What the dice or the deal have put on show just now, for the verifier to hold the record to. */
  fact(): Fact | null;
  /** A headline, a line under it and perhaps a score, for a table that was played at. */
  tableResult(outcome: Outcome, placings: Placing[]): string[];
  /** A headline and a line under it, for the round that has just ended. */
  roundResult(): [string, string] | null;
}
