// All that passes between the portal's server and the games.

import { Webhook, WebhookVerificationError } from "standardwebhooks";

import { setWinners } from "./members.js";

const { ORIGIN, OPERATOR_TOKEN, WEBHOOK_SECRET } = process.env;
const webhook = new Webhook(WEBHOOK_SECRET);

/** It is 0 for a member who has never played, and while the games are down. */
export async function tablesWaitingFor(member) {
  const response = await fetch(`${ORIGIN}/oyunlar/api/operator/players?subject=${encodeURIComponent(member.id)}`, {
    headers: { Authorization: `Bearer ${OPERATOR_TOKEN}` },
    signal: AbortSignal.timeout(1000),
  }).catch(() => null);
  return response?.ok ? (await response.json()).tables_waiting : 0;
}

/** The signature is of the body's bytes, so the body must not have been parsed. */
export function receiveResult(request, response) {
  let entry;
  try {
    entry = webhook.verify(request.body ?? "", request.headers).data;
  } catch (error) {
    if (error instanceof WebhookVerificationError) return response.sendStatus(400);
    throw error;
  }
  // The games give nothing for a win that is too cheap, such as an early resignation. An annulment takes it back.
  const winners = entry.players.filter((player) => player.won && player.rewards.cekirdek > 0);
  setWinners(
    entry.table,
    winners.map((player) => player.subject),
  );
  response.sendStatus(204); // only now, or a crash could lose it
}
