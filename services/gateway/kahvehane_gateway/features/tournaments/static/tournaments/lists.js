// Small operations on lists, for the verifier.

/** The whole numbers below `count`. @param {number} count */
export const range = (count) => Array.from({ length: count }, (_, n) => n);

/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

/** The first part that differs decides. @param {number[]} one @param {number[]} other */
export const compare = (one, other) => one.map((part, n) => part - other[n]).find(Boolean) ?? 0;

/** Items that tie keep their order. @template T @param {T[]} items @param {(item: T) => number[]} meritOf */
export const bestFirst = (items, meritOf) => items.toSorted((one, other) => compare(meritOf(other), meritOf(one)));

/** Deals the items out in turn, as cards are dealt. @template T @param {T[]} items @param {number} hands */
export const deal = (items, hands) => range(hands).map((hand) => items.filter((_, n) => n % hands === hand));
