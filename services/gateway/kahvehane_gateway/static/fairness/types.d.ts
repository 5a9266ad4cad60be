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
  /** Each roll that it was shown: its number, then the dice. */
  shown: [number, number, number][];
}

interface Fairness {
  table: string;
  commitment: string;
  seed: string;
  contributions: (string | null)[];
  rolls: number[][];
}

interface TableRecord {
  fairness: Fairness;
  seats?: { computer: boolean }[];
  commits?: { events: { event: TableEvent }[] }[];
}

type Fault =
  | { kind: "unreadable" | "table" | "commitment" | "seed" | "contribution" | "computer" | "incomplete" }
  | { kind: "roll" | "shown"; roll: number };

interface Verdict {
  /** The first thing found wrong, or null if the dice are sound. */
  fault: Fault | null;
  /** What there was to check against, besides the record. */
  basis: "own" | "elsewhere" | "record";
  rolls: { recorded: number[]; derived: number[] }[];
}
