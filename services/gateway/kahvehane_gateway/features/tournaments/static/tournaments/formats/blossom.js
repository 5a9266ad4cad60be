// The cheapest perfect matching of a graph, by Edmonds' blossom algorithm. The libraries for it count in
// floating point, which cannot hold these costs.
//
// Each vertex has a potential, and an edge's slack is its cost less the potentials of its ends. No slack is below
// zero and every matched edge has none, which proves that no matching is cheaper.

import { range } from "../lists.js";

/** Symmetric, and not below zero. Null is no edge. @typedef {(bigint | null)[][]} Costs */
/** It leaves `from`, and enters `to`. @typedef {{from: number, to: number}} Edge */
/**
 * A single vertex, or an odd cycle of blossoms that counts as one.
 * @typedef {object} Blossom
 * @property {number[]} vertices
 * @property {Blossom[]} cycle empty for a single vertex
 * @property {bigint} dual how much it has added to the potential of each of its vertices
 * @property {Edge | null} matched the matched edge that leaves it
 */
/** A change to the tree, which is possible once the potentials have moved by `delta`. @typedef {{delta: bigint, take: () => void}} Step */

/** Its pairs of vertices, each with the lower first. Null if there is no perfect matching. @param {Costs} costs */
export function cheapestMatching(costs) {
  const graph = new Graph(costs);
  for (const vertex of graph.vertices) {
    const root = graph.outermost[vertex];
    if (!root.matched && !new AlternatingTree(graph, root).growUntilMatched()) return null;
  }
  return graph.matchedPairs();
}

/** The vertices with their potentials, the blossoms that they are in, and the matching so far. */
class Graph {
  /** @param {Costs} costs */
  constructor(costs) {
    // Doubled, so that half of a slack within a tree is a whole number.
    this.costs = costs.map((row) => row.map((cost) => (cost === null ? null : 2n * cost)));
    this.vertices = range(costs.length);
    this.potentials = this.vertices.map(() => 0n);
    /** By vertex. @type {Blossom[]} */
    this.outermost = this.vertices.map((vertex) => ({ vertices: [vertex], cycle: [], dual: 0n, matched: null }));
  }

  /** Null unless an edge joins them, and they are in different blossoms. @param {number} from @param {number} to */
  slack(from, to) {
    const cost = this.costs[from][to];
    if (cost === null || this.outermost[from] === this.outermost[to]) return null;
    return cost - this.potentials[from] - this.potentials[to];
  }

  /** An edge with no slack, which neighbours in a cycle always have. @param {Blossom} one @param {Blossom} other @returns {Edge} */
  tightEdge(one, other) {
    for (const from of one.vertices) {
      const to = other.vertices.find((each) => this.slack(from, each) === 0n);
      if (to !== undefined) return { from, to };
    }
    throw new Error("no tight edge joins these blossoms");
  }

  /** @param {Blossom} blossom @param {bigint} delta */
  raise(blossom, delta) {
    blossom.dual += delta;
    for (const vertex of blossom.vertices) this.potentials[vertex] += delta;
  }

  /** @param {Edge} edge */
  match({ from, to }) {
    this.outermost[from].matched = { from, to };
    this.outermost[to].matched = { from: to, to: from };
  }

  /** @param {Blossom[]} cycle from its base, which is the one that is not matched within it */
  shrink(cycle) {
    const vertices = cycle.flatMap((each) => each.vertices);
    const blossom = { vertices, cycle, dual: 0n, matched: cycle[0].matched };
    for (const vertex of vertices) this.outermost[vertex] = blossom;
    return blossom;
  }

  /** Opens a matched blossom, and matches its parts. Returns its cycle, from the base. @param {Blossom} blossom */
  expand(blossom) {
    const matched = /** @type {Edge} */ (blossom.matched);
    this.raise(blossom, -blossom.dual);
    for (const part of blossom.cycle) {
      for (const vertex of part.vertices) this.outermost[vertex] = part;
    }
    const base = blossom.cycle.indexOf(this.outermost[matched.from]);
    const cycle = [...blossom.cycle.slice(base), ...blossom.cycle.slice(0, base)];
    this.match(matched);
    for (let n = 1; n < cycle.length; n += 2) this.match(this.tightEdge(cycle[n], cycle[n + 1]));
    return cycle;
  }

  /** Once every blossom is matched. */
  matchedPairs() {
    for (const vertex of this.vertices) {
      while (this.outermost[vertex].cycle.length) this.expand(this.outermost[vertex]);
    }
    const edges = this.outermost.map((single) => /** @type {Edge} */ (single.matched));
    return edges.filter(({ from, to }) => from < to).map(({ from, to }) => [from, to]);
  }
}

/** The paths of tight edges from an unmatched root. An unmatched edge leads to an odd blossom, whose match is even. */
class AlternatingTree {
  /** @param {Graph} graph @param {Blossom} root */
  constructor(graph, root) {
    this.graph = graph;
    this.isRootMatched = false;
    /** @type {Set<Blossom>} */
    this.even = new Set();
    /** Each with the edge from its parent. @type {Map<Blossom, Edge>} */
    this.odd = new Map();
    /** By vertex: the even vertex with the least slack to it. @type {Map<number, number>} */
    this.nearest = new Map();
    this.addEven(root);
  }

  /** False if the root can never be matched. */
  growUntilMatched() {
    while (!this.isRootMatched) {
      const steps = [...this.stepsAlongEdges(), ...this.expansions()];
      if (!steps.length) return false;
      const { delta, take } = steps.reduce((best, step) => (step.delta < best.delta ? step : best));
      for (const blossom of this.even) this.graph.raise(blossom, delta);
      for (const blossom of this.odd.keys()) this.graph.raise(blossom, -delta);
      take();
    }
    return true;
  }

  /** @returns {Generator<Step>} */
  *stepsAlongEdges() {
    for (const [to, from] of this.nearest) {
      const target = this.graph.outermost[to];
      if (this.odd.has(target)) continue;
      const slack = /** @type {bigint} */ (this.graph.slack(from, to));
      if (this.even.has(target)) yield { delta: slack / 2n, take: () => this.shrink({ from, to }) };
      else if (target.matched) yield { delta: slack, take: () => this.addOdd({ from, to }) };
      else yield { delta: slack, take: () => this.augment({ from, to }) };
    }
  }

  /** A cycle's dual may not fall below zero. @returns {Step[]} */
  expansions() {
    const cycles = [...this.odd.keys()].filter((blossom) => blossom.cycle.length);
    return cycles.map((blossom) => ({ delta: blossom.dual, take: () => this.expand(blossom) }));
  }

  /** @param {Blossom} blossom */
  addEven(blossom) {
    this.even.add(blossom);
    this.updateNearest(blossom.vertices, this.graph.vertices);
  }

  /** Adds the blossom that the edge enters, and the one that it is matched with. @param {Edge} edge */
  addOdd(edge) {
    const blossom = this.graph.outermost[edge.to];
    this.odd.set(blossom, edge);
    const child = this.graph.outermost[/** @type {Edge} */ (blossom.matched).to];
    if (!this.even.has(child)) this.addEven(child);
  }

  /** All even vertices rise together, so the nearest stays so. @param {number[]} evenVertices @param {number[]} targets */
  updateNearest(evenVertices, targets) {
    for (const to of targets) {
      const known = this.nearest.get(to);
      let least = known === undefined ? null : this.graph.slack(known, to);
      for (const from of evenVertices) {
        const slack = this.graph.slack(from, to);
        if (slack === null || (least !== null && least <= slack)) continue;
        least = slack;
        this.nearest.set(to, from);
      }
    }
  }

  /** The blossoms from an even vertex up to the root. @param {number} vertex @returns {Blossom[]} */
  pathToRoot(vertex) {
    const even = this.graph.outermost[vertex];
    if (!even.matched) return [even];
    const odd = this.graph.outermost[even.matched.to];
    return [even, odd, ...this.pathToRoot(this.edgeInto(odd).from)];
  }

  /** @param {Blossom} odd */
  edgeInto(odd) {
    return /** @type {Edge} */ (this.odd.get(odd));
  }

  /** The edge reaches an unmatched blossom, so matched and unmatched edges swap, up to the root. @param {Edge} edge */
  augment(edge) {
    const oddOnPath = this.pathToRoot(edge.from).filter((blossom) => this.odd.has(blossom));
    for (const blossom of oddOnPath) this.graph.match(this.edgeInto(blossom));
    this.graph.match(edge);
    this.isRootMatched = true;
  }

  /** The edge joins two even blossoms, and so closes an odd cycle, which becomes one even blossom. @param {Edge} edge */
  shrink({ from, to }) {
    const down = this.pathToRoot(from).reverse();
    const up = this.pathToRoot(to);
    const base = down.findLastIndex((each) => up.includes(each));
    const cycle = [...down.slice(base), ...up.filter((each) => !down.includes(each))];
    const wereOdd = cycle.filter((part) => this.odd.has(part)).flatMap((part) => part.vertices);
    for (const part of cycle) {
      this.even.delete(part);
      this.odd.delete(part);
    }
    const blossom = this.graph.shrink(cycle);
    this.even.add(blossom);
    this.forgetNearestWithin(blossom);
    this.updateNearest(wereOdd, this.graph.vertices);
  }

  /** An edge within a blossom is of no more use, so its end needs another. @param {Blossom} blossom */
  forgetNearestWithin(blossom) {
    const within = [...this.nearest].filter(([to, from]) => this.graph.slack(from, to) === null).map(([to]) => to);
    for (const vertex of within) this.nearest.delete(vertex);
    const evenOutside = [...this.even].filter((each) => each !== blossom).flatMap((each) => each.vertices);
    this.updateNearest(evenOutside, within);
  }

  /** Of an odd blossom's cycle, the way of even length from the parent to the base stays in the tree. @param {Blossom} blossom */
  expand(blossom) {
    const edge = this.edgeInto(blossom);
    this.odd.delete(blossom);
    const cycle = this.graph.expand(blossom);
    const entry = cycle.indexOf(this.graph.outermost[edge.to]);
    const way = entry % 2 ? [...cycle.slice(entry), cycle[0]] : cycle.slice(0, entry + 1).reverse();
    this.addOdd(edge);
    for (let n = 1; n < way.length; n += 2) this.addOdd(this.graph.tightEdge(way[n], way[n + 1]));
  }
}
