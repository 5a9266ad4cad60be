// The analysis board: each change of the position is analysed, and kept in the address.

import { showInAddress } from "../../common/address.js";
import { call, showAlert } from "../../common/api.js";
import { byId, copyText, element, inputById, setText } from "../../common/dom.js";
import { storedPreference } from "../../common/preferences.js";
import { Refused } from "../../common/refusals.js";
import { t } from "../../common/words.js";
import { Board } from "../board.js";
import { seenBy } from "../match.js";
import "../refusals.js";
import { OFF, pips, START } from "../rules.js";
import { EMPTY, fillForm, setUpEditor } from "./editor.js";
import { idInLink, readId } from "./position-id.js";
import { resultsOf } from "./results.js";
import { sceneAt } from "./scene.js";
import { asked, whyOver } from "./situation.js";
import { analysisLink, toXgid } from "./xgid.js";

const ASK_AFTER = 500;

const board = new Board(byId("room"), () => storedPreference("mirrored"));
/** @type {Situation} */
let situation = { sides: [START, START], mover: 0, dice: [3, 1], length: 0, score: [0, 0] };
let near = 0;
let timer = 0;

/** @param {import("../arrows.js").Sketch[]} sketches */
function draw(sketches = []) {
  board.draw({ ...sceneAt(situation, near), sketches });
  board.dice.button.disabled = true;
  board.points.forEach((button, point) => (button.tabIndex = point === OFF ? -1 : 0));
  for (const seat of [0, 1]) setText(byId(`pips-${seat}`), String(pips(situation.sides[seat])));
}

/** @param {Move[]} moves @param {boolean} isBest */
function showPlay(moves, isBest) {
  const { mover: seat, sides } = situation;
  draw([{ kind: isBest ? "better" : "plain", seat, from: seenBy(sides, seat), moves }]);
}

/** @param {string} words */
const say = (words) => byId("results").replaceChildren(element("p", "small", words));

async function analyse() {
  const about = situation;
  try {
    /** @type {Analysis} */
    const analysis = await call("POST", "/api/tavla/analysis", { position: asked(about) });
    if (about !== situation) return;
    byId("results").replaceChildren(...resultsOf(analysis, showPlay, seenBy(about.sides, about.mover)));
    if (analysis.plays.length) showPlay(analysis.plays[0].moves, true);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    if (about !== situation) return;
    const again = Object.assign(element("button", "button", t("Try again")), { onclick: () => change(situation) });
    say(error.message);
    byId("results").append(again);
  }
}

/** @param {Situation} changed @param {string[]} notes on the id that it came from */
function change(changed, notes = []) {
  situation = changed;
  draw();
  fillForm(situation);
  showInAddress(toXgid(situation));
  inputById("position-id").value = toXgid(situation);
  setText(byId("id-fault"), "");
  setText(byId("id-notes"), notes.join(" "));
  setText(byId("copy"), t("Copy the link"));
  clearTimeout(timer);
  const why = whyOver(situation);
  say(why ?? t("Thinking…"));
  if (!why) timer = setTimeout(analyse, ASK_AFTER);
}

/** Whether it could be read. @param {string} text */
function load(text) {
  const read = readId(text);
  if ("fault" in read) {
    showAlert(byId("id-fault"), read.fault);
    return false;
  }
  near = read.situation.mover;
  change(read.situation, read.notes);
  return true;
}

/** A link that cannot be read stays in the address, and leaves the board empty: no other position is its answer. */
function loadAddress() {
  const text = idInLink(location.hash);
  if (!text) return change(situation);
  if (load(text)) return;
  clearTimeout(timer);
  situation = { ...situation, sides: [EMPTY, EMPTY], dice: null };
  draw();
  fillForm(situation);
  inputById("position-id").value = text;
  setText(byId("id-notes"), "");
  say(t("The link's position could not be read."));
}

setUpEditor(board, () => ({ situation, near }), change);
byId("by-id").onsubmit = (event) => {
  event.preventDefault();
  load(inputById("position-id").value);
};
inputById("position-id").onfocus = () => inputById("position-id").select();
byId("copy").onclick = async () => {
  await copyText(new URL(analysisLink(situation), location.href).href);
  setText(byId("copy"), t("The link is copied."));
};
addEventListener("hashchange", loadAddress);
setText(byId("copy"), t("Copy the link"));
loadAddress();
