type Advice = Api["Advice"];
type Reason = Api["Mistake"]["reason"];
type ReviewedDecision = Api["ReviewedDecision"];
type OkeyReview = { turns: ReviewedDecision[]; hands: Api["ReviewedHand"][] };

/** An option, with its defaults filled in, and with its plan's fields. */
type Choice = Required<Omit<Api["Option"], "tile"> & Omit<Api["Plan"], "opens">> &
  Pick<Api["Option"], "tile"> &
  Pick<Api["Plan"], "opens">;

/** One seat's turn in a hand. `hand` is from 0, and `turn` from 1. */
interface TurnAddress {
  hand: number;
  seat: number;
  turn: number;
  /** It is about drawing or taking, and not about what was put down. */
  isDraw?: boolean;
}
