// Okey's deal, derived from a table's luck.

/** Hand number `hand`, counting from 0. The starter gets one more than `size`. @param {Draw} draw @param {number} hand */
export function deriveDeal(draw, hand, size = 14) {
  const faces = [..."rkby"].flatMap((colour) => Array.from({ length: 13 }, (_, n) => `${colour}${n + 1}`));
  const tiles = [...faces, "f"].flatMap((tile) => [tile, tile]);
  const swaps = draw(
    `deal:${hand}`,
    Array.from({ length: 105 }, (_, n) => 106 - n),
  );
  swaps.forEach((j, n) => ([tiles[105 - n], tiles[j]] = [tiles[j], tiles[105 - n]]));
  const [indicator] = tiles.splice(
    tiles.findIndex((tile) => tile !== "f"),
    1,
  );
  const first = (draw("first", [4])[0] + hand) % 4;
  /** @type {string[][]} */
  const racks = [];
  for (let n = 0; n < 4; n++) racks[(first + n) % 4] = tiles.splice(0, n ? size : size + 1);
  return { first, indicator, racks, pile: tiles };
}
