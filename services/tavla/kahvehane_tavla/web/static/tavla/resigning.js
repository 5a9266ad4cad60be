// Giving up a game or the match, and answering the opponent's offer to.

import { byId, dialogById } from "../common/dom.js";
import { confirmed } from "../common/table.js";
import { t, tn } from "../common/words.js";
import { borneOff } from "./rules.js";

const MAX_OFFERS = 3;

/** @param {import("../common/table-client.js").TableClient} client @param {Match} match */
export function drawResigning(client, match) {
  const { seat, table } = client;
  const { round } = table;
  byId("resigning").hidden = seat === null || !["playing", "resting"].includes(table.phase);
  byId("offer").hidden = seat === null || match.offer !== 1 - seat;
  byId("own-offer").hidden = seat === null || match.offer !== seat;
  if (seat === null) return;
  const cost = borneOff(match.sides[seat]) ? 1 : 2;

  /** The command is fixed now, so that an answer given late cannot land on the next game.
   * @param {string} id @param {boolean} shown @param {string} question @param {Command} command */
  function offerButton(id, shown, question, command) {
    const button = byId(id);
    button.hidden = !shown;
    button.onclick = async () => {
      dialogById("menu").close();
      if (await confirmed(question, button.textContent ?? "")) await client.sendCommand(command);
    };
  }

  /** @param {string} question @param {number} points */
  const warned = (question, points) =>
    match.score[1 - seat] + points < match.length ? question : `${question} ${t("That loses the match.")}`;

  const playing = table.phase === "playing";
  const price = tn(
    "Give up this game? Your opponent gets {n} point.",
    "Give up this game? Your opponent gets {n} points.",
    cost,
  );
  offerButton("resign-game", playing && match.length > 1, warned(price, cost), { type: "resign_game", round });
  offerButton(
    "offer-resignation",
    playing && match.length > 1 && cost === 2 && match.offer === null && match.offers[seat] < MAX_OFFERS,
    warned(t("Offer to lose this game by 1 point? Play goes on until your opponent accepts."), 1),
    { type: "offer_resignation", round, number: match.offers[seat] + 1 },
  );
  offerButton("resign-match", true, t("Give up the whole match?"), { type: "resign_match" });

  const answer = { type: "answer_offer", round, number: match.offers[1 - seat] };
  byId("accept-offer").onclick = () => client.sendCommand({ ...answer, accept: true });
  byId("decline-offer").onclick = () => client.sendCommand({ ...answer, accept: false });
}
