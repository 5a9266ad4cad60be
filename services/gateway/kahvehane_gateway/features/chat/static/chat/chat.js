// Talk at a table, and the people there: their profiles, and blocking or reporting them.

import { call, onSubmit, randomHex, ignoreRefusal } from "../common/api.js";
import { withBase } from "../common/base-path.js";
import { byId, dialogById, element, inputById, setText } from "../common/dom.js";
import { remember } from "../common/preferences.js";
import { localStore } from "../common/storage.js";
import { t } from "../common/words.js";
import { blocked, isHeard, ownId } from "../tables/faces.js";
import { wordsOf } from "./phrases.js";
import { report, wasReported } from "../moderation/report.js";

/** @typedef {import("../common/table-client.js").TableClient} TableClient */
/** @typedef {import("./phrases.js").Line} Line */

export class Chat {
  /** @type {Line[]} */ #lines = [];
  #fetching = Promise.resolve();
  #drawnFor = "";
  #panel = dialogById("chat");
  #client;
  #faces;
  #path;

  /** @param {TableClient} client @param {import("../tables/faces.js").Faces} faces */
  constructor(client, faces) {
    this.#client = client;
    this.#faces = faces;
    this.#path = `/api/tables/${client.page.table}/chat`;
    remember("muted", () => {
      this.#drawLines();
      client.render();
    });
    byId("open-chat").onclick = () => (this.#panel.open ? this.#panel.close() : this.#open());
    this.#panel.onclose = () => (byId("open-chat").ariaExpanded = "false");
    addEventListener("keydown", ({ key }) => {
      if (key === "Escape" && !document.querySelector("dialog:modal")) this.#panel.close();
    });
    onSubmit(byId("say"), ({ submitter }) => this.#say(/** @type {HTMLButtonElement | null} */ (submitter)));
    client.onSaid = (live) => (this.#fetching = this.#fetching.then(() => this.#fetch(live)).catch(ignoreRefusal));
    client.watch(() => this.#drawCompany());
    this.#learnBlocks();
  }

  /** It is not modal: the table makes room for it, and play goes on. */
  #open() {
    this.#panel.show();
    byId("open-chat").ariaExpanded = "true";
    this.#drawLines();
    this.#learnBlocks();
  }

  async #learnBlocks() {
    if (!this.#isKnown) return;
    const answer = await call("GET", "/api/me/blocks").catch(ignoreRefusal);
    if (!answer) return;
    blocked.clear();
    for (const { id } of answer.players) blocked.add(id);
    this.#client.render();
  }

  /** @param {HTMLButtonElement | null} button */
  async #say(button) {
    if (button?.name) {
      await call("POST", this.#path, { id: randomHex(8), remark: button.value });
      return this.#panel.close();
    }
    const field = inputById("line");
    const text = field.value;
    if (!text.trim()) return;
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
    for (const line of lines) this.#faces.hear(line, live);
    if (lines.length) this.#drawLines();
  }

  #drawLines() {
    if (!this.#client.table) return;
    const me = ownId(this.#client);
    const heard = this.#lines.filter(({ player }) => isHeard(this.#client, player));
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
    if (this.#panel.open && heard.length) localStore.setItem(key, String(heard.at(-1)?.number));
    const unread = heard.filter((line) => line.player !== me && line.number > Number(localStore.getItem(key)));
    setText(byId("unheard"), unread.length ? String(unread.length) : "");
  }

  #drawCompany() {
    const { table, seat, page } = this.#client;
    const me = ownId(this.#client);
    const others = table.seats.filter((each) => !each.computer && each.player !== me).map((each) => each.player);
    const state = JSON.stringify([seat, others, page.people, [...blocked]]);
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
      href: withBase(`/p/${player}`),
      target: "_blank",
    });
    if (!this.#isKnown) return element("li", "", profile);
    const isBlocked = blocked.has(player);
    const block = element("button", "button quiet block", isBlocked ? t("Unblock") : t("Block"));
    block.onclick = async () => {
      await call(isBlocked ? "DELETE" : "PUT", `/api/me/blocks/${player}`);
      if (blocked.delete(player)) this.#fetchAfresh();
      else blocked.add(player);
      this.#client.render();
    };
    const complain = element("button", "button quiet complain", wasReported(player) ? t("Reported") : t("Report"));
    complain.onclick = () => report(player, page.table, () => setText(complain, t("Reported")));
    return element("li", "", profile, block, complain);
  }
}
