// The study room's form for bringing a match.

import { call, ensurePlayerName, onSubmit, showAlert } from "../../common/api.js";
import { withBase } from "../../common/base-path.js";
import { byId, inputById, setText } from "../../common/dom.js";
import { Refused } from "../../common/refusals.js";
import { t, tn } from "../../common/words.js";
import "../refusals.js";

const form = byId("import");
const text = inputById("match-text");
const picker = inputById("match-file");
const alert = byId("import-fault");
const MAX_BYTES = Number(form.dataset.maxBytes);

/** The file that was chosen, in base64, until something is typed instead. The server decodes it. @type {string | null} */
let file = null;

const tooLong = () => t("A file may have {n} KB and 3,000 rolls.", { n: MAX_BYTES / 1024 });

/** @param {Record<string, any>} facts */
function faultWords({ why, line, game }) {
  if (why === "not_a_match") return t("This is no .mat file: it has no match length, or no game.");
  if (why === "too_long") return tooLong();
  if (why === "other_position")
    return t("Line {line}: only a game from the usual opening position can be read.", { line });
  /** @type {Record<string, string>} */
  const words = {
    unreadable: t("this cannot be read."),
    illegal_play: t("this play is not legal."),
    marked_illegal: t("the file itself marks this as an illegal play."),
    out_of_turn: t("this comes out of turn."),
    illegal_double: t("this cube action is not allowed."),
    beaver: t("beavers are not played here."),
    wrong_result: t("this result does not follow from the game."),
    wrong_score: t("this score does not follow from the games before it."),
    unfinished: t("the game stops before anybody has won it."),
  };
  return `${t("Game {game}, line {line}:", { game, line })} ${words[why]}`;
}

/** @param {Record<string, any>} facts */
function showFault(facts) {
  const sound = facts.sound_games;
  setText(alert, faultWords(facts));
  const line = facts.text ?? text.value.split("\n")[facts.line - 1] ?? "";
  setText(byId("faulty-line"), facts.game === null ? "" : line.trim());
  setText(byId("sound-games"), tn("Review the {n} sound game", "Review the {n} sound games", sound));
  byId("sound-games").hidden = !sound;
}

function clearFault() {
  setText(alert, "");
  setText(byId("faulty-line"), "");
  byId("sound-games").hidden = true;
}

/** @param {string | null} chosen */
function useFile(chosen) {
  file = chosen;
  text.required = file === null;
  if (file !== null) text.value = "";
  clearFault();
}

picker.onchange = () => {
  const [chosen] = picker.files ?? [];
  picker.value = ""; // so that the same file, mended, can be chosen again
  useFile(null);
  if (!chosen) return;
  if (chosen.size > MAX_BYTES) return showAlert(alert, tooLong());
  const reader = new FileReader();
  reader.onload = () => {
    useFile(String(reader.result).split("base64,")[1] ?? "");
    /** @type {HTMLFormElement} */ (form).requestSubmit();
  };
  reader.readAsDataURL(chosen);
};
text.oninput = () => useFile(null);

onSubmit(form, async ({ submitter }) => {
  clearFault();
  if (new Blob([text.value]).size > MAX_BYTES) return setText(alert, tooLong());
  await ensurePlayerName(inputById("name"), t("Guest"));
  try {
    const body = {
      ...(file === null ? { text: text.value } : { file }),
      sound_games_only: submitter === byId("sound-games"),
    };
    const { id } = await call("POST", "/api/tavla/imports", body);
    location.assign(withBase(`/tavla/imports/${id}/review`));
  } catch (error) {
    if (!(error instanceof Refused && error.code === "bad_match_file")) throw error;
    showFault(error.facts);
  }
});
