// Each seat's clock and reserve. Only the server's time counts; this shows it.

import { setText } from "./dom.js";
import { sound } from "./sound.js";
import { t } from "./words.js";

const LOW = 15_000;

/** @param {number} milliseconds */
function face(milliseconds) {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  const hours = Math.floor(seconds / 3600);
  const minutes = Math.floor(seconds / 60) % 60;
  if (hours >= 24) return t("{days}d {hours}h", { days: Math.floor(hours / 24), hours: hours % 24 });
  if (hours) return t("{hours}h {minutes}m", { hours, minutes });
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {Table} table @param {number} seat @param {number} now */
function reading(table, seat, now) {
  const { turn, setup } = table;
  const running = turn?.seat === seat && !turn.forced && table.deadline !== undefined;
  const spent = Math.min(table.seats[seat]?.spent ?? 0, setup.timing.turn);
  const used = running ? Math.max(0, now - turn.began) : spent;
  const reserve = (table.seats[seat]?.reserve ?? setup.timing.reserve) - Math.max(0, used - setup.timing.turn);
  const flagged = table.outcome?.reason === "timeout" && table.outcome.ranks[seat] > 1;
  return { running, free: flagged ? 0 : Math.max(0, setup.timing.turn - used), reserve };
}

/** Keep every `[data-clock-of]` on the page ticking. @param {import("./table-client.js").TableClient} client */
export function runClocks(client) {
  let warnedIn = 0;
  function draw() {
    const table = client.latest;
    if (!table) return;
    for (const clock of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-clock-of]"))) {
      const seat = Number(clock.dataset.clockOf);
      const { running, free, reserve } = reading(table, seat, client.now());
      // With no connection this is only a guess: the site may be down, and the real clock stopped.
      const low = running && client.connection.online && free + reserve <= LOW;
      setText(/** @type {Element} */ (clock.querySelector(".free")), face(free));
      setText(/** @type {Element} */ (clock.querySelector(".reserve span")), face(reserve));
      clock.classList.toggle("fischer", table.setup.timing.turn === 0);
      clock.classList.toggle("no-reserve", table.setup.timing.reserve === 0);
      clock.classList.toggle("unsure", !client.connection.online);
      clock.classList.toggle("running", running);
      clock.classList.toggle("on-reserve", running && free === 0);
      clock.classList.toggle("low", low);
      if (low && seat === client.seat && table.turn && warnedIn !== table.turn.number) {
        warnedIn = table.turn.number;
        sound("low");
      }
    }
    const left = face((table.deadline ?? 0) - client.now());
    for (const countdown of document.querySelectorAll(".countdown")) setText(countdown, left);
  }
  client.watch(draw);
  setInterval(draw, 200);
}
