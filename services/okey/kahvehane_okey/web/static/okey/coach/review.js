// The review's page, for okey and 101: one player's hand at a time, and each mistake in it.

import { showInAddress } from "../../common/address.js";
import { withBase } from "../../common/base-path.js";
import { byId, element, inputById, setText } from "../../common/dom.js";
import { openReview } from "../../common/reviews.js";
import { t } from "../../common/words.js";
import { SEATS } from "../sight.js";
import { plainName } from "../turn-words.js";
import { addressIn, hashOf } from "./addresses.js";
import { getsTile } from "./choices.js";
import { ask, explain, judge } from "./decision.js";
import { reasonName } from "./reasons.js";
import { drawSummary, mistakeRow, mistakesAmong, sizeBadge, turnName } from "./summary.js";

const LISTED_AT_FIRST = 4;

/** @type {{table: string, game: import("./figures.js").Ruleset, near: number, names: string[]}} */
const { table, game, near, names } = JSON.parse(byId("page").textContent ?? "");

class ReviewPage {
  #seat = near;
  #hand = 0;
  /** @type {import("./summary.js").Flagged[]} */ #mistakes = [];
  #at = 0;
  #listsAll = false;
  /** Each decision then opens as a question. */ #isTrying = false;
  #review;

  /** @param {OkeyReview} review */
  constructor(review) {
    this.#review = review;
    byId("hands").replaceChildren(...review.hands.map(({ hand }) => this.#handChoice(hand)));
    byId("which-hand").hidden = review.hands.length === 1;
    byId("players").onchange = ({ target }) => this.#choose(Number(/** @type {any} */ (target).value), this.#hand);
    byId("earlier").onclick = () => this.#go(this.#at - 1);
    byId("later").onclick = () => this.#go(this.#at + 1);
    byId("retry").onclick = () => this.#setTrying(true);
    byId("reveal").onclick = () => this.#setTrying(false);
    byId("list-all").onclick = () => {
      this.#listsAll = true;
      this.#list();
      byId("mistakes").querySelectorAll("button")[LISTED_AT_FIRST].focus();
    };
    addEventListener("hashchange", () => this.#openAddress());
    this.#openAddress();
  }

  /** Without one, it opens at the viewer's costliest mistake. */
  #openAddress() {
    const { turns, hands } = this.#review;
    const asked = addressIn(location.hash);
    if (asked && hands.some(({ hand }) => hand === asked.hand)) return this.#choose(asked.seat, asked.hand, asked);
    const [costliest] = mistakesAmong(turns.filter((each) => each.seat === near));
    this.#choose(near, (costliest ?? hands[0]).hand);
  }

  /** @param {number} hand */
  #handChoice(hand) {
    const input = Object.assign(element("input"), { type: "radio", name: "hand", value: String(hand) });
    input.onchange = () => this.#choose(this.#seat, hand);
    return element("label", "", input, element("span", "", String(hand + 1)));
  }

  /** @param {number} seat @param {number} hand @param {TurnAddress} [asked] */
  #choose(seat, hand, asked) {
    const decisions = this.#review.turns.filter((each) => each.seat === seat && each.hand === hand);
    this.#seat = seat;
    this.#hand = hand;
    this.#mistakes = mistakesAmong(decisions);
    this.#listsAll = false;
    for (const input of byId("players").querySelectorAll("input")) input.checked = input.value === String(seat);
    for (const input of byId("hands").querySelectorAll("input")) input.checked = input.value === String(hand);
    const sums = this.#review.hands.find((each) => each.hand === hand);
    if (sums) drawSummary(sums, seat, decisions, names, game);
    const ofTurn = this.#mistakes.filter((each) => each.turn === asked?.turn);
    const wanted = ofTurn.find((each) => getsTile(each) === asked?.isDraw) ?? ofTurn[0];
    this.#go(Math.max(0, this.#mistakes.indexOf(wanted)));
    const isSound = !wanted && decisions.some((each) => each.turn === asked?.turn && each.is_own !== false);
    byId("sound-turn").hidden = !isSound;
    setText(byId("sound-turn"), t("There was no mistake in turn {n}.", { n: asked?.turn ?? 0 }));
  }

  /** @param {boolean} isTrying */
  #setTrying(isTrying) {
    this.#isTrying = isTrying;
    this.#go(this.#at);
    byId(isTrying ? "prompt" : "decision").focus({ preventScroll: true });
    byId("position").scrollIntoView({ block: "nearest" });
  }

  #list() {
    const count = this.#mistakes.length;
    this.#listsAll ||= this.#at >= LISTED_AT_FIRST || count <= LISTED_AT_FIRST + 1;
    const rows = this.#mistakes.slice(0, this.#listsAll ? count : LISTED_AT_FIRST).map((decision, n) => {
      const row = mistakeRow(decision, game, this.#isTrying);
      row.ariaCurrent = String(n === this.#at);
      row.onclick = () => {
        this.#go(n);
        byId("decision").focus({ preventScroll: true });
        byId("decision").scrollIntoView({ block: "nearest" });
      };
      return element("li", "", row);
    });
    byId("mistakes").replaceChildren(...rows);
    byId("mattered").hidden = !count;
    byId("list-all").hidden = this.#listsAll;
    setText(byId("list-all"), t("Show all {n}", { n: count }));
  }

  /** @param {number} n */
  #go(n) {
    this.#at = n;
    this.#list();
    const decision = this.#mistakes.at(n);
    const address = { hand: this.#hand, seat: this.#seat, turn: decision?.turn ?? 0 };
    const replay = withBase(`/t/${table}/replay#${hashOf({ ...address, turn: address.turn || 1 })}`);
    for (const id of ["replay-link", "hand-replay-link"]) byId(id).setAttribute("href", replay);
    showInAddress(hashOf({ ...address, isDraw: decision && getsTile(decision) }));
    byId("sound-turn").hidden = true;
    byId("decision").hidden = !decision;
    byId("flawless").hidden = !!decision;
    if (!decision) return;
    const { mistake } = decision;
    const seated = names.map((_, place) => names[(this.#seat + place) % SEATS]);
    setText(byId("place"), `${n + 1} / ${this.#mistakes.length}`);
    inputById("earlier").disabled = n === 0;
    inputById("later").disabled = n === this.#mistakes.length - 1;
    if (this.#isTrying) {
      ask(mistake, seated, (option) => {
        judge(mistake, option);
        this.#describe(decision, true, option === mistake.played || mistake.advice.options[option].is_right);
        byId("prompt").focus();
      });
    } else {
      explain(mistake, seated);
    }
    this.#describe(decision, !this.#isTrying, !this.#isTrying);
  }

  /** @param {import("./summary.js").Flagged} decision @param {boolean} isAnswered @param {boolean} showsPlayed */
  #describe(decision, isAnswered, showsPlayed) {
    const { advice, played, reason } = decision.mistake;
    const { tile } = advice.options[played];
    setText(byId("question"), showsPlayed ? reasonName(reason) : t("What would you play?"));
    byId("when").replaceChildren(sizeBadge(decision), " ", turnName(decision));
    byId("answers").hidden = isAnswered;
    byId("judged").hidden = !isAnswered;
    byId("was-taken").hidden = !(showsPlayed && decision.was_taken);
    const name = `\u2068${names[(this.#seat + 1) % SEATS]}\u2069`;
    setText(byId("was-taken"), tile ? t("In the game, {name} took {tile}.", { name, tile: plainName(tile) }) : "");
  }
}

await openReview(`/api/tables/${table}/review`, (review) => new ReviewPage(review));
