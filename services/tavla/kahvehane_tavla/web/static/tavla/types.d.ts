/** 25 counts: a side's own points 1 to 24, then the bar. The rest are borne off. */
type Side = number[];
/** As the side to move sees it: the mover, then the opponent. */
type Position = [Side, Side];
/** The mover's own point (25 is the bar), and the die. */
type Move = number[];

/** With or without the cube. */
type TavlaEvent = EventAt<"tavla" | "backgammon">;
/** Only a game with the cube has the cube's fields. */
type Match = Socket["tavla.view"] & Partial<Socket["backgammon.view"]>;

/** Among a table's options. Those that are left out are the usual ones. */
type HouseRules = Partial<Pick<Match, "opening" | "starter">>;

/** Tavla, or tavla with the cube. */
interface Ruleset {
  events: TavlaEvent["type"][];
  start(length: number, houseRules?: HouseRules): Match;
  follow(match: Match, event: TavlaEvent): Match;
}

type CubeAction = Api["CubeDecision"]["best"];

/** All that an analysis needs of a match. With no match, the length is 0. */
type Situation = Pick<Match, "length" | "score" | "sides" | "dice" | "cube" | "owner" | "crawford"> & {
  mover: number;
  /** These two are for a game with the cube and no match. */
  jacoby?: boolean;
  beavers?: boolean;
};
