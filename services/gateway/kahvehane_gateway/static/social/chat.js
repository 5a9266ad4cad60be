// Talk at a table, and the people there: their profiles, and blocking or reporting them.

import { call, onSubmit, randomHex, ignoreRefusal } from "../common/api.js";
import { byId, dialogById, element, inputById, setText } from "../common/dom.js";
import { notify } from "../common/notices.js";
import { prefers, remember } from "../common/preferences.js";
import { t } from "../common/words.js";
import { report, wasReported } from "./report.js";

/** @typedef {import("../common/table-client.js").TableClient} TableClient */
/** @typedef {{number: number, player: string, text: string, phrase: string | null}} Line */

/** @type {Record<string, string>} */
const PHRASES = {
  good_game: t("Have a good game"),
  well_played: t("Well played"),
  good_luck: t("Good luck"),
  unlucky: t("Bad luck"),
  thanks: t("Thank you"),
  tea: t("The tea is on me"),
};

/** @param {Line} line */
const wordsOf = (line) => (line.phrase ? (PHRASES[line.phrase] ?? "…") : line.text);

export class Chat {
  /** @type {Line[]} */ #lines = [];
  /** @type {Set<string>} */ #blocked = new Set();
  #fetching = Promise.resolve();
  #drawnFor = "";
  #client;
  #path;

  /** @param {TableClient} client */
  constructor(client) {
    this.#client = client;
    this.#path = `/api/tables/${client.page.table}/chat`;
    remember("muted", () => this.#drawLines());
    byId("open-chat").onclick = () => this.#open();
    for (const [value, words] of Object.entries(PHRASES)) {
      byId("phrases").append(Object.assign(element("button", "", words), { value }));
    }
    onSubmit(byId("say"), ({ submitter }) => this.#say(submitter?.getAttribute("value")));
    client.onSaid = (live) => (this.#fetching = this.#fetching.then(() => this.#fetch(live)).catch(ignoreRefusal));
    client.watch(() => this.#drawCompany());
  }

  async #open() {
    dialogById("chat").showModal();
    this.#drawLines();
    if (!this.#isKnown) return;
    const { players } = await call("GET", "/api/me/blocks");
    this.#blocked = new Set(players.map((/** @type {{id: string}} */ each) => each.id));
    this.#drawCompany();
  }

  /** @param {string | null | undefined} phrase */
  async #say(phrase) {
    const field = inputById("line");
    if (!phrase && !field.value.trim()) return;
    if (phrase) {
      await call("POST", this.#path, { id: randomHex(8), phrase });
      return dialogById("chat").close();
    }
    const text = field.value;
    field.value = ""; // now, since the next line may be begun before this one is answered
    await call("POST", this.#path, { id: randomHex(8), text }).catch((error) => {
      field.value = `${text} ${field.value}`.trimEnd();
      throw error;
    });
  }

  /** A stranger who only watches can neither block nor report. */
  get #isKnown() {
    return this.#client.seat !== null || this.#client.page.me !== null;
  }

  /** The server leaves out a blocked player's lines, so after an unblocking all are fetched again. */
  #fetchAfresh() {
    this.#fetching = this.#fetching.then(() => void (this.#lines = []));
    this.#client.onSaid(false);
  }

  /** @param {boolean} live whether it has just been said, or is being caught up on */
  async #fetch(live) {
    /** @type {{lines: Line[]}} */
    const { lines } = await call("GET", `${this.#path}?after=${this.#lines.at(-1)?.number ?? 0}`);
    this.#lines.push(...lines);
    const last = lines.at(-1);
    if (last && !dialogById("chat").open && !prefers("muted")) {
      if (live) notify(`\u2068${this.#client.called(last.player)}\u2069: ${wordsOf(last)}`);
    }
    if (last) this.#drawLines();
  }

  #drawLines() {
    const { me } = this.#client.page;
    const heard = this.#lines.filter(({ player }) => player === me || !(prefers("muted") || this.#blocked.has(player)));
    const list = byId("lines");
    list.replaceChildren(
      ...heard.map((line) =>
        element(
          "li",
          line.player === me ? "mine" : "",
          element("bdi", "who", this.#client.called(line.player)),
          element("bdi", "said", wordsOf(line)),
        ),
      ),
    );
    list.scrollTop = list.scrollHeight;
    const key = `read-${this.#client.page.table}`;
    if (dialogById("chat").open && heard.length) localStorage.setItem(key, String(heard.at(-1)?.number));
    const unread = heard.filter((line) => line.player !== me && line.number > Number(localStorage.getItem(key)));
    setText(byId("unheard"), unread.length ? String(unread.length) : "");
  }

  #drawCompany() {
    const { table, seat, page } = this.#client;
    const others = table.seats.filter((each) => !each.computer && each.player !== page.me).map((each) => each.player);
    const state = JSON.stringify([seat, others, page.people, [...this.#blocked]]);
    if (state === this.#drawnFor) return;
    this.#drawnFor = state;
    byId("say").hidden = seat === null;
    byId("only-listening").hidden = seat !== null;
    byId("company").replaceChildren(...others.map((player) => this.#person(player)));
    this.#drawLines();
  }

  /** @param {string} player */
  #person(player) {
    const { page } = this.#client;
    const profile = Object.assign(element("a", "", element("bdi", "", this.#client.called(player))), {
      href: `/p/${player}`,
      target: "_blank",
    });
    if (!this.#isKnown) return element("li", "", profile);
    const blocked = this.#blocked.has(player);
    const block = element("button", "button quiet block", blocked ? t("Unblock") : t("Block"));
    block.onclick = async () => {
      await call(blocked ? "DELETE" : "PUT", `/api/me/blocks/${player}`);
      if (this.#blocked.delete(player)) this.#fetchAfresh();
      else this.#blocked.add(player);
      this.#drawCompany();
    };
    const complain = element("button", "button quiet complain", wasReported(player) ? t("Reported") : t("Report"));
    complain.onclick = () => report(player, page.table, () => setText(complain, t("Reported")));
    return element("li", "", profile, block, complain);
  }
}
