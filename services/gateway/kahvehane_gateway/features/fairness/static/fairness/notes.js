// What this browser writes down about a table, to hold the server to afterwards.
// It is kept in IndexedDB because there two tabs cannot both be first.

import { randomHex } from "../common/api.js";
import { BASE_PATH } from "../common/base-path.js";

/** @type {Promise<IDBDatabase>} */
const database = new Promise((resolve, reject) => {
  const opening = indexedDB.open(`kahvehane${BASE_PATH}`, 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("notes");
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = () => reject(opening.error);
});

/**
 * Read and change a table's notes in one transaction. Resolves once that is stored.
 * @template {Notes | null} T
 * @param {string} table @param {(notes: Notes | null) => T} change @returns {Promise<T>}
 */
async function updateNotes(table, change) {
  const transaction = (await database).transaction("notes", "readwrite");
  const store = transaction.objectStore("notes");
  return new Promise((resolve, reject) => {
    const reading = store.get(table);
    reading.onsuccess = () => {
      const notes = change(reading.result ?? null);
      if (notes) store.put(notes, table);
      transaction.oncomplete = () => resolve(notes);
    };
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @param {string} table */
export const notesOn = (table) => updateNotes(table, (notes) => notes);

/**
 * The first commitment that is heard of stands for good. So does the seat, from when it has a contribution:
 * until then it moves down if an earlier player stands up.
 * @param {string} id @param {Table} table @param {number} seat
 */
export function noteTable(id, table, seat) {
  return updateNotes(id, (known) => {
    const { commitment } = table;
    /** @type {Notes} */
    const notes = known ?? {
      table: id,
      seat,
      commitment,
      computers: [],
      contribution: null,
      elsewhere: false,
      reseated: false,
      shown: [],
    };
    notes.computers = [
      ...new Set([...notes.computers, ...table.seats.flatMap((each, n) => (each.computer ? [n] : []))]),
    ];
    const isSeatFixed = notes.contribution || notes.elsewhere || notes.shown.length;
    if (!isSeatFixed) notes.seat = seat;
    if (seat !== notes.seat) notes.reseated = true;
    const accepted = table.seats[notes.seat]?.contribution;
    const beforePlay = table.round === 0 && !notes.shown.length;
    if (beforePlay && accepted && accepted !== notes.contribution) notes.elsewhere = true;
    return notes;
  });
}

/** This browser's contribution: made only once the commitment is stored, and never replaced. @param {string} table */
export async function contribute(table) {
  const notes = await updateNotes(
    table,
    (notes) => notes && { ...notes, contribution: notes.contribution ?? randomHex(32) },
  );
  if (!notes) throw new Error("a contribution must follow the commitment");
  return notes.contribution;
}

/** @param {string} table @param {Fact} fact */
export function noteFact(table, [when, what]) {
  return updateNotes(table, (notes) => {
    if (!notes?.shown.some((known) => known[0] === when && known[1] === what)) notes?.shown.push([when, what]);
    return notes;
  });
}

/** @param {string} table @param {Heard} heard */
export const noteMoves = (table, heard) =>
  updateNotes(table, (notes) => notes && { ...notes, heard: [...(notes.heard ?? []), heard] });
