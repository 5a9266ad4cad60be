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
  won: { seat: number; points: number; how: "single" | "mars" | "katmerli_mars" | "resigned" | "dropped" } | null;
  forfeited: { seat: number; reason: "resigned" | "timeout" } | null;
  /** Only a game with the cube has this and the rest. */
  cube?: number;
  owner?: number | null;
  crawford?: boolean;
  choice?: "rolled" | "doubled" | "taken" | null;
  offered?: number;
}

/** Tavla, or tavla with the cube. */
interface Ruleset {
  events: string[];
  start(length: number): Match;
  follow(match: Match, event: TableEvent): Match;
}

type CubeAction = "roll" | "double" | "take" | "drop";

/** All that an analysis needs of a match. With no match, the length is 0. */
type Situation = Pick<Match, "length" | "score" | "sides" | "dice" | "cube" | "owner" | "crawford"> & { mover: number };
