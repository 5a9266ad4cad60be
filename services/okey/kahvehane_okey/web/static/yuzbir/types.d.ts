/** A run's tiles go upwards, so an okey stands for the tile whose place it has. */
interface Meld {
  kind: "run" | "set" | "pair";
  tiles: Tile[];
}

type End = "low" | "high";
type Way = "melds" | "pairs";
type Penalty = "okey_discarded" | "playable_discarded" | "okey_kept";
type Doubling = "okey" | "pairs" | "elden";

interface Score {
  points: number;
  basis: "finished" | "unopened" | "melds" | "pairs" | "partner_finished";
  penalties: Penalty[];
}

interface HandScored {
  type: "hand_scored";
  finisher: number | null;
  doublings: Doubling[];
  scores: Score[];
}

interface Felt101 extends OpenFelt {
  options: { hands: number; katlamali: boolean; partners: boolean };
  sheet: HandScored[];
  melds: Meld[];
  owners: number[];
  openings: ({ by: Way; size: number } | null)[];
  counts: number[];
  penalties: Penalty[][];
  step: number;
  /** The taken discard, until it has gone on the table. */
  taken: Tile | null;
  has_put_back: boolean;
  has_just_opened: boolean;
  laid_off: [meld: number, end: End][];
  racks_left: Tile[][];
  result: "scored" | "void" | null;
}

type Sight101 = SightOf<Felt101>;

/** Neighbouring tiles on the rack, with each meld that they could be, the most valuable first. */
interface Arranged {
  slots: number[];
  readings: Meld[];
}
