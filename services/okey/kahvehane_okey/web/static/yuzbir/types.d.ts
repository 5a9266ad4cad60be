type Event101 = EventAt<"yuzbir">;
type Sight101 = Socket["yuzbir.view"];
type Felt101 = Sight101["felt"];

/** A run's tiles go upwards, so an okey stands for the tile whose place it has. */
type Meld = Felt101["melds"][number];
type End = OfType<Event101, "laid_off">["end"];
type Way = Socket["Opening"]["by"];
type HandScored = OfType<Event101, "hand_scored">;
type Score = HandScored["scores"][number];
type Penalty = Score["penalties"][number];
type Doubling = HandScored["doublings"][number];

/** Neighbouring tiles on the rack, with each meld that they could be, the most valuable first. */
interface Arranged {
  slots: number[];
  readings: Meld[];
}
