"""One game of a `.mat` file, turned into events and held to the rules."""

from kahvehane_tavla.api.analysis import HIGHEST_CUBE
from kahvehane_tavla.formats.mat_text import Action, GameText, MatFault, Why, hops_in
from kahvehane_tavla.formats.written_play import forced_play, play_written_as
from kahvehane_tavla.rules import Match
from kahvehane_tavla.rules.backgammon import CubeMatch
from kahvehane_tavla.rules.backgammon.events import CubeEvent, Doubled, DoubleDropped, DoubleTaken, RollChosen
from kahvehane_tavla.rules.backgammon.match import evolve_either
from kahvehane_tavla.rules.decide import played_out, price_of_resigning
from kahvehane_tavla.rules.events import GameWon, OpeningRolled, Played, Rolled
from kahvehane_tavla.rules.plays import Dice, Moves, can_play


class GameReader:
    """`read` raises a `MatFault` at the first thing that cannot have happened."""

    def __init__(self, text: GameText, start: Match, is_last: bool) -> None:
        self.match = start
        self.events: list[CubeEvent] = []
        self._text = text
        self._is_last = is_last
        self._earned: GameWon | None = None
        """The result that the play has led to, until the file states its own."""
        self._unplayed: Action | None = None
        """A roll with no moves, though there were some to make. What follows it says why."""

    def read(self) -> None:
        for action in self._text.actions:
            if not self._is_winners_play_again(action):
                self._follow(action)
        if self._earned and not self.match.won:
            self._add(self._earned)
        if not (self.match.won or self._is_last):
            line = self._text.actions[-1].line if self._text.actions else self._text.line
            raise MatFault("unfinished", "the game stops before anybody has won it", line, self._text.number)

    def _is_winners_play_again(self, action: Action) -> bool:
        """Older programs repeat the winner's last play in the loser's column. If it is legal, it stands."""
        if len(self._text.actions) < 3 or action is not self._text.actions[-2]:
            return False
        play, _, result = self._text.actions[-3:]
        is_repeat = play.kind == "roll" and play.text.split() == action.text.split()
        if not (is_repeat and result.kind == "wins" and play.seat == result.seat != action.seat):
            return False
        hops = hops_in(action.text[3:]) or []
        return bool(self._earned) or not play_written_as(
            self.match.board(action.seat), _dice_in(action), hops
        )

    def _follow(self, action: Action) -> None:
        if self._unplayed:
            self._settle_unplayed(self._unplayed, action)
        if self.match.won or (self._earned and action.kind != "wins"):
            why: Why = "unreadable" if action.kind == "unreadable" else "out_of_turn"
            raise self._fault(action, why, "comes after the end of the game")
        match action.kind:
            case "roll":
                self._roll(action)
            case "double":
                self._double(action)
            case "take" | "drop":
                self._answer(action)
            case "wins":
                self._win(action)
            case "beaver":
                raise self._fault(action, "beaver", "is a beaver, and beavers are not played here")
            case "set_position":
                raise self._fault(action, "other_position", "sets up a position that no play led to")
            case "unreadable":
                raise self._fault(action, "unreadable", "is no roll, cube action or result")

    def _roll(self, action: Action) -> None:
        seat = action.seat
        dice = _dice_in(action)
        if "illegal play" in action.text.lower():
            raise self._fault(action, "marked_illegal", "is marked in the file as an illegal play")
        hops = hops_in(action.text[3:])
        if hops is None:
            raise self._fault(action, "unreadable", "is not written as a play is")
        if self.match.mover is None and self.match.plays_opening_roll:
            self._open(action, max(dice), min(dice))
        elif self.match.mover is None:  # a file has no roll that was not played
            self._add(Rolled(self.match.rolls, seat, dice))
        else:
            self._require_turn(action)
            if isinstance(self.match, CubeMatch) and self.match.awaits_choice:
                self._add(RollChosen(seat))
            self._add(Rolled(self.match.rolls, seat, dice))
        board = self.match.board(seat)
        if not hops and can_play(board, dice):
            self._unplayed = action
            return
        moves = play_written_as(board, dice, hops)
        if moves is None:
            raise self._fault(action, "illegal_play", "is not a legal play")
        self._play(seat, moves)

    def _settle_unplayed(self, roll: Action, following: Action) -> None:
        """A roll has no moves if its player resigned on seeing it, or if its play is forced."""
        self._unplayed = None
        if following.kind == "wins" and following.seat != roll.seat:
            return
        if moves := forced_play(self.match.board(roll.seat), _dice_in(roll)):
            self._play(roll.seat, moves)
        elif following.kind != "wins":
            raise self._fault(roll, "illegal_play", "can be played, and was not")

    def _play(self, seat: int, moves: Moves) -> None:
        self._add(Played(seat, moves))
        self._earned = next(iter(played_out(self.match, self.match.board(seat), seat)), None)

    def _open(self, action: Action, high: int, low: int) -> None:
        if high == low:
            raise self._fault(action, "illegal_play", "opens the game, and no game opens with a double")
        self._add(OpeningRolled(self.match.rolls, (low, high) if action.seat else (high, low)))

    def _double(self, action: Action) -> None:
        """Unlike a table here, some servers let a player double who has no use for it."""
        match = self.match
        self._require_turn(action)
        if not isinstance(match, CubeMatch) or match.crawford or match.owner == 1 - action.seat:
            raise self._fault(action, "illegal_double", "comes from a player who may not double")
        if match.choice or match.cube == HIGHEST_CUBE:
            raise self._fault(action, "illegal_double", "cannot follow the last double")
        self._add(Doubled(action.seat, 2 * match.cube))

    def _answer(self, action: Action) -> None:
        match = self.match
        if not (isinstance(match, CubeMatch) and match.awaits_answer and match.mover == 1 - action.seat):
            raise self._fault(action, "illegal_double", "answers no double")
        if action.kind == "take":
            self._add(DoubleTaken(action.seat))
        else:
            self._add(DoubleDropped(action.seat))
            self._earned = GameWon(1 - action.seat, match.cube, "dropped")

    def _win(self, action: Action) -> None:
        """Servers cut the last game's points down to what the match needed, or write nonsense there."""
        seat = action.seat
        due = self._earned or GameWon(seat, price_of_resigning(self.match, 1 - seat), "resigned")
        if due.seat != seat:
            raise self._fault(action, "wrong_result", "stands under the player who lost")
        # Whoever gives up the match gives up all the points that it lacked.
        ends_the_match = not self._earned and action.points == self.match.length - self.match.score[seat] > 0
        is_possible = ends_the_match or 1 <= action.points <= self.match.points_for(3)
        # A money session may have had the Jacoby rule, and a resignation may be of any size.
        must_be_as_due = self._earned and self.match.length
        if not self._is_last and (action.points != due.points if must_be_as_due else not is_possible):
            raise self._fault(
                action, "wrong_result", f"is not what the game was worth, which is {due.points}"
            )
        self._add(GameWon(seat, action.points if is_possible else due.points, due.how))

    def _require_turn(self, action: Action) -> None:
        awaits_answer = isinstance(self.match, CubeMatch) and self.match.awaits_answer
        if self.match.mover != action.seat or awaits_answer:
            raise self._fault(action, "out_of_turn", "comes out of turn")

    def _add(self, event: CubeEvent) -> None:
        self.events.append(event)
        self.match = evolve_either(self.match, event)

    def _fault(self, action: Action, why: Why, detail: str) -> MatFault:
        return MatFault(why, f'"{action.text[:60]}" {detail}', action.line, self._text.number)


def _dice_in(roll: Action) -> Dice:
    return int(roll.text[0]), int(roll.text[1])
