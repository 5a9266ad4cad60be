type Review = Api["Review"];
type ReviewedTurn = Api["ReviewedTurn"];
type ReviewedSeat = Api["ReviewedSeat"];
type ReviewProgress = Api["ReviewProgress"];

/** One of the two is given. */
interface ReviewSource {
  table?: string;
  import?: string;
}
