"""From an organiser's plan to a tournament's first event."""

import hashlib
from base64 import b32encode

from msgspec import UNSET
from msgspec.structs import replace

from kahvehane.config import installed
from kahvehane.config.settings import game_settings
from kahvehane.contracts import tournaments
from kahvehane.contracts.dice import COMMIT_TO_SEED
from kahvehane.contracts.tables import NO_SUCH_GAME
from kahvehane.contracts.text import clean_title
from kahvehane.contracts.tournaments import Plan, TournamentNote
from kahvehane.log.shards import shards_of
from kahvehane.messaging.bus import Bus
from kahvehane.refusal import Refused
from kahvehane.table.game import AnyGame, optional_parts
from kahvehane.table.ids import RANDOM_BYTES
from kahvehane.tournament.events import Created, Terms
from kahvehane.tournament.format import MIN_PLAYERS
from kahvehane.tournament.formats import FORMATS, rules_of
from kahvehane_tournaments.repository import TournamentRepository


def id_for(request: str) -> str:
    """The same for every copy of a request."""
    digest = hashlib.sha256(f"tournament|{request}".encode()).digest()
    return b32encode(digest[:RANDOM_BYTES]).decode().rstrip("=").lower()


def name_of(plan: Plan) -> str:
    return clean_title(plan.name, tournaments.MAX_TOURNAMENT_NAME_LENGTH)


def terms_of(plan: Plan, organiser: str | None, starts_at: int, club: str | None, shards: int) -> Terms:
    if plan.game not in installed.game_names():
        raise NO_SUCH_GAME(f"the games here are: {', '.join(installed.game_names())}")
    game = installed.game(plan.game)
    options = optional_parts(game).tournament_options(plan.options)
    setup = game.setup(options, game_settings(game), None)
    side_size = setup.seats // len(set(setup.teams or range(setup.seats)))
    form = FORMATS[plan.format]
    most = form.max_players
    if not MIN_PLAYERS <= (plan.max_players or most) <= most:
        raise tournaments.BAD_PLAYER_LIMIT(f"this format takes from {MIN_PLAYERS} to {most} players")
    if setup.seats > 2 and (not form.for_four_seats or setup.correspondence):
        raise tournaments.BAD_FORMAT("a game for more than two is played live, as a knockout or a Swiss")
    terms = Terms(
        name="",
        organiser=organiser,
        game=plan.game,
        options=setup.options,
        format=plan.format,
        starts_at=starts_at,
        max_players=plan.max_players or most,
        listed=plan.listed and not club,
        friendly=plan.friendly,
        third_place=plan.third_place and "third_place" in form.options,
        rounds=plan.rounds if "rounds" in form.options else None,
        club=club,
        seats=setup.seats,
        side_size=side_size,
        kind=setup.kind,
        shards=shards,
        rules=2,
        scoring=optional_parts(game).scoring,
        on_boards=plan.on_boards or UNSET,
    )
    can_shrink = setup.level and setup.seats >= 2 * rules_of(terms).going_on and side_size == 1
    if side_size > 2 or (terms.is_by_tables and not can_shrink):
        raise tournaments.BAD_FORMAT()
    terms = _with_options_of_format(terms, plan)
    if terms.round_days and (terms.on_boards or setup.correspondence):
        raise tournaments.BAD_LEAGUE()
    if terms.seeding == "season" and not club:
        raise tournaments.NO_CLUB_TO_SEED_BY()
    if terms.on_boards and not organiser:
        raise tournaments.BAD_FORMAT("a tournament on real boards needs an organiser")
    _require_longer_finals(terms, game)
    return terms


def _with_options_of_format(terms: Terms, plan: Plan) -> Terms:
    """The plan's other options are left out."""
    heeded = set(rules_of(terms).options)
    if "finals" in heeded:
        heeded |= {"semi_final_length", "final_length"}
    optional = {"lives", "group_size", "semi_final_length", "final_length", "seeding", "round_days"}
    return replace(terms, **{name: getattr(plan, name) or UNSET for name in optional & heeded})


def _require_longer_finals(terms: Terms, game: AnyGame) -> None:
    option = optional_parts(game).scoring.length_option
    before = terms.options.get(option, 0)
    for length in (terms.semi_final_length, terms.final_length):
        if not length:
            continue
        if length < before:
            raise tournaments.BAD_LENGTH(f"a later round cannot be shorter than {before}")
        try:
            game.setup(terms.options | {option: length}, game_settings(game), None)
        except Refused:
            raise tournaments.BAD_LENGTH(f"{terms.game} has no match of length {length}") from None
        before = length


async def first_event(
    bus: Bus, tournament_id: str, plan: Plan, organiser: str | None, starts_at: int, club: str | None = None
) -> Created:
    terms = terms_of(plan, organiser, starts_at, club, len(await shards_of(bus)))
    promise = await COMMIT_TO_SEED.ask(bus, tournament_id)
    return Created(tournament_id, terms, promise.commitment, promise.key)


async def create(bus: Bus, repository: TournamentRepository, event: Created, name: str) -> None:
    """The name is saved first, so that no tournament is ever without one."""
    await tournaments.NOTE_TOURNAMENT.ask(
        bus, TournamentNote(event.tournament, event.terms.organiser, event.terms.club, name)
    )
    await repository.create(event)
