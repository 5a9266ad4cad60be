/** A colour's letter (r, k, b or y) and a number, or "f" for a false joker. */
type Tile = string;

interface Finish {
  type: "finished";
  seat: number;
  tile: Tile;
  groups: Tile[][];
  pairs: boolean;
  cost: number;
}

/** What everyone at the table sees, in either ruleset. */
interface OpenFelt {
  first: number | null;
  hand: number;
  indicator: Tile | null;
  mover: number | null;
  drawn: boolean;
  pile: number;
  discards: [tile: Tile, taken: boolean][][];
  gave_up: { seat: number; reason: "resigned" | "timeout" } | null;
}

interface Felt extends OpenFelt {
  scores: number[];
  partners: boolean;
  shown: number | null;
  result: Finish | { type: "hand_drawn" } | null;
}

interface SightOf<F> {
  felt: F;
  seat: number | null;
  rack: Tile[];
}

type Sight = SightOf<Felt>;
