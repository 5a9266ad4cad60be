// The way from a review to a step of the replay, and back.

import { withBase } from "../../common/base-path.js";
import { byId } from "../../common/dom.js";
import { page } from "../../replay/controls.js";
import { addressesOf, addressIn, hashOf } from "./addresses.js";

/** Call it before the controls read the address. @param {Step<{felt: OpenFelt}[], TileEvent>[]} steps @returns {(n: number) => void} it points the link at a step */
export function linkToReview(steps) {
  const hashes = addressesOf(steps).map(hashOf);
  const asked = addressIn(location.hash);
  if (asked) history.replaceState(null, "", `#${Math.max(0, hashes.indexOf(hashOf({ ...asked, isDraw: false })))}`);
  const review = withBase(`/t/${page.table}/review`);
  return (n) => byId("review-link").setAttribute("href", n ? `${review}#${hashes[n]}` : review);
}
