/** A colour's letter (r, k, b or y) and a number, or "f" for a false joker. */
type Tile = string;

type OkeyEvent = EventAt<"okey">;
type Sight = Socket["okey.view"];
type Felt = Sight["felt"];
type Finish = OfType<OkeyEvent, "finished">;

/** At a table of either ruleset. */
type TileEvent = OkeyEvent | Event101;
/** What everyone at the table sees, in either ruleset. */
type OpenFelt = Pick<Felt, keyof Felt & Exclude<keyof Felt101, "result">>;
type SightOf<F> = Omit<Sight, "felt"> & { felt: F };
