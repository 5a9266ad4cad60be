// One browser at one table, of any game: what it knows, and the order in which it shows it.

import { contribute, noteFact, noteMoves, noteTable } from "../fairness/notes.js";
import { call, ignoreRefusal } from "./api.js";
import { ComputerPace } from "./computer-pace.js";
import { Connection } from "./connection.js";
import { byId } from "./dom.js";
import { evolve } from "./lifecycle.js";
import { notify, notifyAboveTable } from "./notices.js";
import { sleep } from "./timing.js";
import { Refused } from "./refusals.js";
import { computerName, labelledName } from "./seats.js";
import { t } from "./words.js";

export class TableClient {
  /** @type {TablePage} */ page = JSON.parse(byId("page").textContent ?? "");
  /** The table as it is on show. @type {Table} */ table = /** @type {any} */ (null);
  /** The table as the server last told it, which animation may not have reached. Clocks use this. */
  latest = this.table;
  /** @type {number | null} */ seat = null;
  /** By seat, once the table has ended. @type {Placing[] | null} */ placings = null;
  /** Of a private table, if this browser has a seat. @type {Socket["Spectators"] | null} */ spectators = null;
  time = { time: 0, running: true, stopped: 0, heardAt: 0 };
  /** Called when the chat has a new line, or may have had one while the socket was down. @type {(live: boolean) => void} */
  onSaid = () => {};
  mayContribute = () => true;

  /** @type {(() => void)[]} */ #views = [];
  #showing = Promise.resolve();
  #backlog = 0;
  #pace = new ComputerPace(this.page.computerPace);
  #contributing = false;

  /** @param {(client: TableClient) => GamePage} makeGame */
  constructor(makeGame) {
    this.game = makeGame(this);
    this.connection = new Connection(
      this.page.table,
      (frame) => this.#take(frame),
      (event) => this.game.events.includes(event.type) || !!evolve(this.latest, event),
      () => this.#connectionChanged(),
    );
  }

  /** Play time. */
  now() {
    const { time, running, heardAt } = this.time;
    return running ? time + performance.now() - heardAt : time;
  }

  /** @param {number} seat */
  nameOf(seat) {
    const { player, computer } = this.table.seats[seat] ?? {};
    if (computer) return t("{name} (computer)", { name: computerName(this.table.setup, seat) });
    return player ? this.called(player) : t("Empty seat");
  }

  /** Whether a person with no account has this seat, at a table where that matters. @param {number} seat */
  isGuest(seat) {
    const person = this.page.people[this.table.seats[seat]?.player];
    return !this.table.setup.practice && person?.registered === false;
  }

  /** @param {string} player */
  called(player) {
    return labelledName(this.page.people[player] ?? { name: "…" }) || t("Erased player");
  }

  /** @param {() => void} view called after every change */
  watch(view) {
    this.#views.push(view);
  }

  render() {
    if (!this.table) return;
    this.game.render();
    for (const view of this.#views) view();
  }

  /** Let something be seen, unless nobody is looking or more is waiting to be shown. @param {number} milliseconds */
  async pauseToShow(milliseconds) {
    if (!document.hidden && this.#backlog < 3) await sleep(milliseconds);
  }

  /** Send a command, and tell the player if it is refused. @param {Command} command */
  async sendCommand(command) {
    try {
      await this.connection.send(command);
      return true;
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      notify(error.message);
      return false;
    }
  }

  #connectionChanged() {
    if (this.table && this.connection.online) this.#learnAllNames(); // one may have changed meanwhile
    this.render();
  }

  /** @param {TableFrame} frame */
  #take(frame) {
    if (frame.type === "said") return this.onSaid(true);
    if (frame.type === "view") this.onSaid(false);
    if (frame.type === "player") {
      this.page.people[frame.player.id] = frame.player;
      return this.render();
    }
    if (frame.type === "spectators") {
      this.spectators = frame;
      return this.render();
    }
    if (frame.type === "time") {
      this.time = { ...frame, heardAt: performance.now() };
      return this.render();
    }
    this.latest =
      frame.type === "view" ? frame.table : frame.events.reduce((at, event) => evolve(at, event) ?? at, this.latest);
    this.#backlog += 1;
    this.#showing = this.#showing
      .then(() => (frame.type === "view" ? this.#showView(frame) : this.#showCommit(frame)))
      .catch(reportError)
      .finally(() => (this.#backlog -= 1));
  }

  /** @param {Socket["View"]} view */
  async #showView(view) {
    await this.#note(view.table, view.seat);
    this.table = view.table;
    this.seat = view.seat;
    this.game.show(view.game);
    this.#showPlacings(view.placings);
    this.#shown();
  }

  /** @param {Socket["Committed"]} commit */
  async #showCommit(commit) {
    await this.#pace.waitFor(this.table, this.latest);
    const moves = commit.events.filter((event) => !evolve(this.table, event));
    if (moves.length && this.seat !== null)
      noteMoves(this.page.table, [commit.version, this.table.turn?.number ?? 0, moves]);
    for (const event of commit.events) {
      const table = evolve(this.table, event);
      if (table) this.table = table;
      else await this.game.applyEvent(event);
      if (event.type === "seated" || event.type === "contributed") await this.#note(this.table, this.seat);
      // Another tab took a seat. This socket was opened for a spectator, perhaps before there was a cookie.
      if (event.type === "seated" && this.seat === null) this.connection.reconnect();
    }
    this.#showPlacings(commit.placings);
    this.#shown();
  }

  /** @param {Table} table @param {number | null} seat */
  async #note(table, seat) {
    const mayMove = table.phase === "waiting" && !!table.setup.teams?.length;
    if (seat === null || mayMove || table.phase === "ended") return;
    await noteTable(this.page.table, table, seat).catch(() =>
      notifyAboveTable(
        t("This browser stores nothing for the site, so it cannot take part in the dice. Allow site data, and reload."),
        60_000,
      ),
    );
  }

  #shown() {
    this.#pace.noteShown();
    this.render();
    const fact = this.seat === null ? null : this.game.fact();
    if (fact) noteFact(this.page.table, fact);
    this.#learnNames();
    this.contributeIfDue();
  }

  contributeIfDue() {
    // A live table must be full first: so a host who has walked away is a no-show, and loses nothing.
    const { phase, setup } = this.table;
    const timely = phase === "contributing" || (phase === "waiting" && setup.correspondence && !setup.teams?.length);
    const owed = this.seat !== null && this.table.seats[this.seat].contribution === undefined;
    if (owed && timely && !this.#contributing && this.mayContribute()) this.#contribute();
  }

  async #contribute() {
    this.#contributing = true;
    const contribution = await contribute(this.page.table);
    await this.connection.send({ type: "contribute", contribution }).catch(ignoreRefusal); // another device may be first
  }

  /** @param {Placing[] | undefined} placings */
  #showPlacings(placings) {
    if (!placings || this.placings) return;
    this.placings = placings;
    this.#learnAllNames(); // it may have ended because a player was erased
  }

  #learnAllNames() {
    for (const { player, computer } of this.table.seats) if (!computer) this.#learnName(player);
  }

  #learnNames() {
    const { people } = this.page;
    for (const { player } of this.table.seats.filter((seat) => !seat.computer && !(seat.player in people))) {
      people[player] = { name: "…" };
      this.#learnName(player).then((found) => found || delete people[player]);
    }
  }

  /** @param {string} player */
  async #learnName(player) {
    const found = await call("GET", `/api/players/${player}`).catch(ignoreRefusal);
    if (!found) return false;
    this.page.people[player] = found;
    this.render();
    return true;
  }
}
