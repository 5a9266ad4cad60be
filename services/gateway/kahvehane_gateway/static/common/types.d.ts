// What the server sends comes from its schemas, through `make types`. Only what is the pages' own is written out.

/** By their names in /api/socket.schema.json and /api/openapi.json. */
type Socket = import("generated/socket").components["schemas"];
type Api = import("generated/api").components["schemas"];

type Table = Socket["Table"];
type Seat = Socket["Seat"];
type Outcome = Socket["Outcome"];
type Placing = Socket["Placing"];
type Command = Pick<Socket["Send"]["command"], "type"> & Record<string, unknown>;
type ServerFrame = Socket["ServerFrame"];
type TableFrame = Exclude<ServerFrame, { type: "accepted" | "refused" }>;

/** What can happen at a table of any game. */
type AnyEvent = Socket["Committed"]["events"][number];
/** What can happen at a table of this ruleset: its own events, and those that all games share. */
type EventAt<Name extends string> = Socket[(`${Name}.event` & keyof Socket) | "lifecycle.event"];
/** The events among `E` that have this type. */
type OfType<E extends AnyEvent, Type extends E["type"]> = Extract<E, { type: Type }>;

/** What the server wrote into a table's page. */
interface TablePage {
  table: string;
  me: string | null;
  people: Record<string, Partial<Api["Player"]> & { name: string }>;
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
interface GamePage<E extends AnyEvent = AnyEvent, View = Socket["View"]["game"]> {
  /** The types of the game's own events. */
  events: E["type"][];
  /** Jump to a whole view. */
  show(view: View): void;
  /** Act out one of the game's own events. The next one waits for this. */
  applyEvent(event: E): Promise<void>;
  /** Something changed: draw again. */
  render(): void;
  /** What the dice or the deal have put on show just now, for the verifier to hold the record to. */
  fact(): Fact | null;
  /** A headline, a line under it and perhaps a score, for a table that was played at. */
  tableResult(outcome: Outcome, placings: Placing[]): string[];
  /** A headline and a line under it, for the round that has just ended. */
  roundResult(): [string, string] | null;
}
