// The portal's own members and points, in one file. A real portal has its database here.

import { randomUUID, scryptSync } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";

const POINTS_FOR_A_WIN = 10;
const file = process.env.MEMBERS_FILE;
const { members, winners } = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : { members: [], winners: {} };

function save() {
  writeFileSync(`${file}.new`, JSON.stringify({ members, winners }), { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
}

export const memberWith = (id) => members.find((each) => each.id === id);

/** A new name becomes a member. Returns nothing if the password is wrong. */
export function signIn(name, password) {
  const known = members.find((each) => each.name === name);
  const id = known?.id ?? randomUUID();
  const hash = scryptSync(password, id, 32).toString("hex");
  if (known) return known.hash === hash ? known : undefined;
  members.push({ id, name, hash });
  save();
  return memberWith(id);
}

/** They are kept by table, so a result that is delivered twice counts once. */
export function setWinners(table, ids) {
  winners[table] = ids;
  save();
}

export const pointsOf = (id) => POINTS_FOR_A_WIN * Object.values(winners).filter((ids) => ids.includes(id)).length;
