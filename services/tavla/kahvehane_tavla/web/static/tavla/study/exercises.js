// Where the practice page gets its positions: today's practice, or one player's errors in a review.

import { call } from "../../common/api.js";
import { fetchReview } from "../../common/reviews.js";
import { isAnswer, reviewPath, situationOf } from "../review/source.js";
import { asked, situationFrom } from "./situation.js";

/** @returns {Promise<Exercise[]>} */
export async function todaysExercises() {
  /** @type {{problems: {id: string, position: AskedPosition, played: Attempt}[]}} */
  const { problems } = await call("GET", "/api/tavla/practice");
  return problems.map(({ id, position, played }) => {
    const answering = played.cube === "take" || played.cube === "drop";
    return {
      situation: situationFrom(position, Number(answering)),
      answering,
      played,
      judge: (attempt) => call("POST", `/api/tavla/practice/${id}`, attempt),
    };
  });
}

/** They begin at the turn `first`, and go round. @param {URLSearchParams} query @param {number} first @returns {Promise<Exercise[]>} */
export async function reviewedExercises(query, first) {
  /** @type {Review} */
  const { turns } = await fetchReview(reviewPath(Object.fromEntries(query)), () => {});
  const inOrder = [...turns.slice(first), ...turns.slice(0, first)];
  return inOrder
    .filter((turn) => turn.size && turn.seat === Number(query.get("seat")))
    .map((turn) => {
      const situation = situationOf(turn, Number(query.get("length")));
      return {
        situation,
        answering: isAnswer(turn),
        played: { moves: turn.moves, cube: turn.cube_decision?.chosen },
        judge: (attempt) => call("POST", "/api/tavla/analysis", { position: asked(situation), attempt }),
      };
    });
}
