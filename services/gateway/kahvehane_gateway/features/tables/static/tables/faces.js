// The people at the seats: each one's face, their last words in a bubble, and the drinks that were ordered.

import { withBase } from "../common/base-path.js";
import { byId, element, setText } from "../common/dom.js";
import { notify } from "../common/notices.js";
import { prefers, remember } from "../common/preferences.js";
import { computerName } from "../common/seats.js";
import { sound } from "../common/sound.js";
import { wireAvatarPicker } from "../accounts/avatar-picker.js";
import { drinkOf, wordsOf } from "../chat/phrases.js";

/** @typedef {import("../common/table-client.js").TableClient} TableClient */
/** @typedef {import("../chat/phrases.js").Line} Line */

const BUBBLE_MILLISECONDS = 6000;
const DRINK_MILLISECONDS = 5 * 60_000;

/** The players whom this one has blocked. @type {Set<string>} */
export const blocked = new Set();

/** A stranger who has sat down since the page was made is known only by their seat. @param {TableClient} client */
export const ownId = ({ table, seat, page }) => (seat === null ? page.me : table.seats[seat].player);

/** Whether this player's words, orders and face are wanted. @param {TableClient} client @param {string} player */
export function isHeard(client, player) {
  return player === ownId(client) || !(prefers("muted") || blocked.has(player));
}

/** @param {TableClient} client @param {number} seat */
export function avatarAt(client, seat) {
  const { player, computer } = client.table.seats[seat];
  const chosen = isHeard(client, player) && client.page.people[player]?.avatar;
  const name = computer ? computerName(client.table.setup, seat).toLowerCase() : chosen || "none";
  return withBase(`/static/avatars/${name}.svg`);
}

/** A picture that says nothing to a screen reader. @param {string} className @param {string} src */
export const picture = (className, src) => Object.assign(element("img", className), { src, alt: "" });

export class Faces {
  /** Each speaker's latest line, for as long as it shows. @type {Map<string, Line>} */ #bubbles = new Map();
  /** @type {Line | null} */ #order = null;
  #client;

  /** @param {TableClient} client */
  constructor(client) {
    this.#client = client;
    remember("faces", () => client.render());
    wireAvatarPicker((player) => {
      client.page.people[player.id] = player;
      client.render();
    });
    client.watch(() => this.#draw());
  }

  /** @param {Line} line @param {boolean} live whether it has just been said, or is being caught up on */
  hear(line, live) {
    const client = this.#client;
    if (client.table && !isHeard(client, line.player)) return;
    if (drinkOf(line)) this.#serve(line, live);
    if (live) this.#speak(line);
    client.render();
  }

  /** @param {Line} order @param {boolean} live */
  #serve(order, live) {
    const left = live ? DRINK_MILLISECONDS : order.at + DRINK_MILLISECONDS - Date.now();
    if (left <= 0) return;
    this.#order = order;
    if (live && prefers("faces")) sound("stir");
    this.#after(left, () => {
      if (this.#order === order) this.#order = null;
    });
  }

  /** @param {Line} line */
  #speak(line) {
    const spoken = `\u2068${this.#client.called(line.player)}\u2069: ${wordsOf(line)}`;
    if (!document.querySelector(".bubble")) return notify(spoken); // a game that draws no seats
    if (!byId("chat").hasAttribute("open")) setText(byId("overheard"), spoken);
    this.#bubbles.set(line.player, line);
    this.#after(BUBBLE_MILLISECONDS, () => {
      if (this.#bubbles.get(line.player) === line) this.#bubbles.delete(line.player);
    });
  }

  /** @param {number} milliseconds @param {() => void} change */
  #after(milliseconds, change) {
    setTimeout(() => {
      change();
      this.#client.render();
    }, milliseconds);
  }

  #draw() {
    const client = this.#client;
    const isOn = prefers("faces");
    document.body.classList.toggle("with-faces", isOn);
    byId("own-face").hidden = !isOn || client.seat === null;
    for (const place of /** @type {NodeListOf<HTMLElement>} */ (
      document.querySelectorAll("[data-seat]:has(> .face)")
    )) {
      const seat = Number(place.dataset.seat);
      const player = isOn ? client.table.seats[seat]?.player : undefined;
      this.#drawFace(/** @type {HTMLElement} */ (place.querySelector(".face")), player === undefined ? null : seat);
      const line = player && isHeard(client, player) && this.#bubbles.get(player);
      const bubble = /** @type {HTMLElement} */ (place.querySelector(".bubble"));
      const words = line ? wordsOf(line) : "";
      if (bubble.textContent !== words) bubble.replaceChildren(...(words ? [element("bdi", "said", words)] : []));
    }
  }

  /** @param {HTMLElement} face @param {number | null} seat */
  #drawFace(face, seat) {
    const avatar = seat === null ? "" : avatarAt(this.#client, seat);
    const order = avatar && this.#order && isHeard(this.#client, this.#order.player) ? this.#order : null;
    const state = `${avatar} ${order?.number}`;
    if (face.dataset.shows === state) return;
    face.dataset.shows = state;
    face.replaceChildren();
    if (avatar) face.append(picture("avatar", avatar));
    if (order) face.append(picture("drink", withBase(`/static/drinks/${drinkOf(order)}.svg`)));
  }
}
