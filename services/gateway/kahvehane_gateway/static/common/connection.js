// A table's socket. It reconnects, sends again what was not answered, and hands on commits without a gap.

import { randomHex } from "./api.js";
import { withBase } from "./base-path.js";
import { sleep } from "./timing.js";
import { Refused } from "./refusals.js";

const MAX_SILENCE = 9_000; // the server says something at least every five seconds
const TEMPORARY_CODES = ["unavailable", "disk_full", "rate_limited"];

const ping = () =>
  fetch(withBase("/static/common/icon.svg"), {
    method: "HEAD",
    cache: "no-store",
    signal: AbortSignal.timeout(3000),
  }).then(
    (response) => response.ok,
    () => false,
  );

/** A device with no network tries seldom, though it may have the site on itself. @param {number} attempts */
const pause = (attempts) =>
  navigator.onLine
    ? sleep(Math.min(250 * 2 ** attempts, 800) * (0.5 + Math.random()))
    : Promise.race([sleep(3000), new Promise((resolve) => (window.ononline = resolve))]);

export class Connection {
  /** @type {WebSocket | null} */ #socket = null;
  /** @type {Map<string, {text: string, resolve: () => void, reject: (error: Refused) => void}>} */
  #unanswered = new Map();
  #version = 0;
  #watchdog = 0;
  #path;
  #take;
  #knows;
  #changed;
  online = false;

  /**
   * @param {string} table
   * @param {(frame: TableFrame) => void} take
   * @param {(event: AnyEvent) => boolean} knows whether this page can follow an event
   * @param {() => void} changed called when `online` changes
   */
  constructor(table, take, knows, changed) {
    this.#path = `/api/tables/${table}/socket?spectators`;
    this.#take = take;
    this.#knows = knows;
    this.#changed = changed;
    addEventListener("offline", () => this.reconnect());
    this.#connect();
  }

  /** Resolves once the command is in the log. @param {Command} command @returns {Promise<void>} */
  send(command) {
    const id = randomHex(8);
    const text = JSON.stringify({ type: "command", id, command });
    return new Promise((resolve, reject) => {
      this.#unanswered.set(id, { text, resolve, reject });
      this.#write(text);
    });
  }

  /** Start over on a new socket, which begins with a whole view. */
  async reconnect() {
    if (!this.#disconnect()) return;
    // Browsers hold back a socket for seconds after several have failed, and the clock would be running.
    // So send plain requests until the site answers.
    let attempts = 0;
    do await pause(attempts++);
    while (!(await ping()));
    this.#connect();
  }

  /** Its gateway may hang. A ping would wait on each kept connection to that one, but a socket gets a new one. */
  #replaceSilentSocket() {
    if (this.#disconnect()) this.#connect();
  }

  /** Returns whether there was a socket. */
  #disconnect() {
    const old = this.#socket;
    if (!old) return false;
    this.#socket = old.onmessage = old.onclose = null;
    old.close();
    clearTimeout(this.#watchdog);
    this.online = false;
    this.#changed();
    return true;
  }

  #connect() {
    const socket = (this.#socket = new WebSocket(location.origin.replace(/^http/, "ws") + withBase(this.#path)));
    socket.onopen = () => this.#unanswered.forEach(({ text }) => this.#write(text));
    socket.onmessage = ({ data }) => this.#hear(JSON.parse(data));
    socket.onclose = () => this.reconnect();
    this.#resetWatchdog();
  }

  #resetWatchdog() {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.#replaceSilentSocket(), MAX_SILENCE);
  }

  /** @param {string} text */
  #write(text) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(text);
  }

  #sync() {
    this.#write(JSON.stringify({ type: "sync" }));
  }

  /** A frame of a type that a later release added is skipped. @param {ServerFrame} frame */
  #hear(frame) {
    this.#resetWatchdog();
    if (frame.type === "accepted" || frame.type === "refused") {
      this.#answered(frame);
    } else if (
      frame.type === "time" ||
      frame.type === "said" ||
      frame.type === "spectators" ||
      frame.type === "player"
    ) {
      this.#take(frame);
    } else if (frame.type === "view" || (frame.type === "commit" && this.#canFollow(frame))) {
      this.#version = frame.version;
      this.#take(frame);
      if (!this.online) {
        this.online = true;
        this.#changed();
      }
    } else if (frame.type === "commit" && frame.version > this.#version) {
      this.#sync();
    }
  }

  /** After a gap, or an event of a later release, only a whole view can say how things stand. @param {Socket["Committed"]} commit */
  #canFollow(commit) {
    return commit.version === this.#version + 1 && commit.events.every(this.#knows);
  }

  /** @param {Socket["Accepted"] | Socket["Rejected"]} frame */
  #answered(frame) {
    if (frame.id === null) return void this.reconnect(); // a sync was refused
    const waiting = this.#unanswered.get(frame.id);
    if (!waiting) return;
    if (frame.type === "refused" && TEMPORARY_CODES.includes(frame.code)) {
      return void sleep(400).then(() => this.#write(waiting.text));
    }
    this.#unanswered.delete(frame.id);
    if (frame.type === "accepted" ? frame.version > this.#version : frame.code === "stale") this.#sync();
    if (frame.type === "accepted") waiting.resolve();
    else waiting.reject(new Refused(frame.code));
  }
}
