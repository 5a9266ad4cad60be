// The analysis board: each change of the position is analysed, and kept in the address.

import { showInAddress } from "../../common/address.js";
import { call } from "../../common/api.js";
import { byId, copyText, element, inputById, setText } from "../../common/dom.js";
import { storedPreference } from "../../common/preferences.js";
import { Refused } from "../../common/refusals.js";
import { t } from "../../common/words.js";
import { Board } from "../board.js";
import { seenBy } from "../match.js";
import "../refusals.js";
import { OFF, pips, START } from "../rules.js";
import { fillForm, setUpEditor } from "./editor.js";
import { fromGnubgId } from "./gnubg-id.js";
import { resultsOf } from "./results.js";
import { sceneAt } from "./scene.js";
import { asked, whyImpossible, whyOver } from "./situation.js";
import { analysisLink, fromXgid, toXgid } from "./xgid.js";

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
    byId("results").replaceChildren(...resultsOf(analysis, showPlay));
    if (analysis.plays.length) showPlay(analysis.plays[0].moves, true);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    if (about !== situation) return;
    const again = Object.assign(element("button", "button", t("Try again")), { onclick: () => change(situation) });
    say(error.message);
    byId("results").append(again);
  }
}

/** @param {Situation} changed */
function change(changed) {
  situation = changed;
  draw();
  fillForm(situation);
  showInAddress(toXgid(situation));
  inputById("position-id").value = toXgid(situation);
  setText(byId("id-fault"), "");
  setText(byId("copy"), t("Copy the link"));
  clearTimeout(timer);
  const why = whyOver(situation);
  say(why ?? t("Thinking…"));
  if (!why) timer = setTimeout(analyse, ASK_AFTER);
}

/** @param {string} text */
function load(text) {
  const xgid = text.match(/(?:XGID=)?[-a-zA-Z]{26}:[-:\dDBR]+/)?.[0];
  const found = xgid ? fromXgid(xgid) : fromGnubgId(text);
  const why = found ? whyImpossible(found) : t("That is neither an XGID nor a GNU Backgammon id.");
  if (found && !why) {
    near = found.mover;
    change(found);
  } else {
    setText(byId("id-fault"), why ?? "");
  }
}

/** Messaging apps escape a link's = and colons. */
const loadAddress = () => load(location.hash.slice(1).replace(/%3A/gi, ":").replace(/%3D/gi, "="));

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
change(situation);
if (location.hash) loadAddress();
