// Giving up a game or the match, and answering the opponent's offer to.

import { byId, dialogById, setText } from "../common/dom.js";
import { confirmed } from "../common/table.js";
import { t, tn } from "../common/words.js";
import { pointsFor } from "./match.js";
import { multipleLost } from "./rules.js";

const MAX_OFFERS = 3;

/** @param {import("../common/table-client.js").TableClient} client @param {Match} match */
export function drawResigning(client, match) {
  const { seat, table } = client;
  const { round } = table;
  byId("resigning").hidden = seat === null || !["playing", "resting"].includes(table.phase);
  byId("offer").hidden = seat === null || match.offer !== 1 - seat;
  byId("own-offer").hidden = seat === null || match.offer !== seat;
  if (seat === null) return;
  const cost = pointsFor(match, multipleLost(match.sides[seat]));
  const offered = pointsFor(match, match.offered ?? 1);
  setText(byId("offer-words"), tn("Offers to resign for {n} point", "Offers to resign for {n} points", offered));
  setText(
    byId("own-offer"),
    tn("Your offer of {n} point awaits an answer.", "Your offer of {n} points awaits an answer.", offered),
  );

  /** The command is fixed now, so that an answer given late cannot land on the next game.
   * @param {string} id @param {boolean} shown @param {string} question @param {Command} command */
  function offerButton(id, shown, question, command) {
    const button = byId(id);
    button.hidden = !shown;
    button.onclick = async () => {
      dialogById("menu").close();
      if (await confirmed(client, question, button.textContent ?? "")) await client.sendCommand(command);
    };
  }

  /** @param {string} question @param {number} points */
  const warned = (question, points) =>
    match.score[1 - seat] + points < match.length ? question : `${question} ${t("That loses the match.")}`;

  const playing = table.phase === "playing" && match.choice !== "doubled";
  const price = tn(
    "Give up this game? Your opponent gets {n} point.",
    "Give up this game? Your opponent gets {n} points.",
    cost,
  );
  offerButton("resign-game", playing && match.length > 1, warned(price, cost), { type: "resign_game", round });
  const mayOffer = playing && match.length > 1 && match.offer === null && match.offers[seat] < MAX_OFFERS;
  for (const [id, multiple] of Object.entries({ "offer-resignation": 1, "offer-mars": 2 })) {
    const points = pointsFor(match, multiple);
    const question = tn(
      "Offer to lose this game by {n} point? Play goes on until your opponent accepts.",
      "Offer to lose this game by {n} points? Play goes on until your opponent accepts.",
      points,
    );
    /** @type {Command} */
    const command = { type: "offer_resignation", round, number: match.offers[seat] + 1 };
    setText(byId(id), tn("Offer {n} point", "Offer {n} points", points));
    offerButton(
      id,
      mayOffer && points < cost,
      warned(question, points),
      match.cube ? { ...command, multiple } : command,
    );
  }
  offerButton("resign-match", true, t("Give up the whole match?"), { type: "resign_match" });

  /** @type {Command} */
  const answer = { type: "answer_offer", round, number: match.offers[1 - seat] };
  byId("accept-offer").onclick = () => client.sendCommand({ ...answer, accept: true });
  byId("decline-offer").onclick = () => client.sendCommand({ ...answer, accept: false });
}
