/** 25 counts: a side's own points 1 to 24, then the bar. The rest are borne off. */
type Side = number[];
/** As the side to move sees it: the mover, then the opponent. */
type Position = [Side, Side];
/** From the mover's own point (25 is the bar), by this die. */
type Move = [point: number, die: number];

interface Match {
  length: number;
  score: number[];
  rolls: number;
  marses: number[];
  sides: Side[];
  mover: number | null;
  dice: number[] | null;
  last: { seat: number; moves: Move[] } | null;
  offer: number | null;
  offers: number[];
  won: { seat: number; points: number; how: "single" | "mars" | "katmerli_mars" | "resigned" } | null;
  forfeited: { seat: number; reason: "resigned" | "timeout" } | null;
}
