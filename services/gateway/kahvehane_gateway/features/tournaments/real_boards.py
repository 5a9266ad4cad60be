"""The API for real boards: entries by name, scores, corrections, and joining a name to an account."""

from kahvehane.contracts import Nothing, accounts, named_players, real_boards, tournaments
from kahvehane.contracts.clubs import MEMBERS_ONLY
from kahvehane.contracts.named_players import Name, NameChange, NamedPlayers, Naming
from kahvehane.contracts.real_boards import (
    Attendance,
    Correction,
    MoveToBoard,
    NamedEntries,
    NameList,
    NamesEntered,
    ReportedScore,
)
from kahvehane.contracts.tournaments import Request
from kahvehane.plugins.web import Rate
from kahvehane.refusal import Refused
from kahvehane.tournament.events import is_named
from kahvehane_gateway.features.tournaments.name_lists import read_names
from kahvehane_gateway.features.tournaments.view import own_id_in, people_in, view_of
from kahvehane_gateway.features.tournaments.visibility import (
    ask_as_organiser,
    organised_by_me,
    tournament_in_path,
)
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.endpoints import Endpoints

_LISTS = Rate(burst=300, per_second=0.5)
_MAY_PAIR_AGAIN = Rate(burst=30, per_second=0.2)
_LIST_BYTES = 4 * real_boards.MAX_LIST_LENGTH

api = Endpoints("tournaments")


@api("POST", "/tournaments/{tournament}/entrants", max_bytes=_LIST_BYTES, rate=_LISTS)
async def enter_by_name(context: RequestContext, body: NameList) -> NamesEntered:
    """An organiser enters people by name alone: the whole list, or none. After the draw, as latecomers."""
    access = await organised_by_me(context)
    view = await view_of(context, access)
    size = view.terms.side_size
    sides, skipped = read_names(body.names, size)
    names = [name for side in sides for name in side]
    entered = [each.player for each in view.entrants if each.contribution != body.contribution]
    if len(entered) + len(names) > view.terms.max_players:
        raise Refused("tournament_full", f"it takes {view.terms.max_players} players")
    ids = await context.ask(named_players.NAME_PLAYERS, Naming(access.id, names, entered))
    entries = NamedEntries([tuple(ids[n : n + size]) for n in range(0, len(ids), size)], body.contribution)
    await context.ask(real_boards.ENTER_NAMED, Request(access.id, context.me.id, entries))
    return NamesEntered((await view_of(context, access)).named, skipped)


@api("DELETE", "/tournaments/{tournament}/entrants/{player}")
async def withdraw_by_name(context: RequestContext) -> Nothing:
    """An organiser withdraws somebody whom they entered by name. Unlike a removal, it takes away no place."""
    access = await organised_by_me(context)
    return await context.ask(tournaments.WITHDRAW, Request(access.id, _named_in_path(context), Nothing()))


@api("POST", "/tournaments/{tournament}/attendance", max_bytes=_LIST_BYTES, rate=_LISTS)
async def check_in_others(context: RequestContext, body: Attendance) -> Nothing:
    """An organiser checks players in. After the draw, those who were left out come in as latecomers."""
    return await ask_as_organiser(context, real_boards.CHECK_IN_OTHERS, body)


@api("DELETE", "/tournaments/{tournament}/attendance/{player}")
async def undo_check_in(context: RequestContext) -> Nothing:
    """An organiser undoes a check-in."""
    return await ask_as_organiser(context, real_boards.CHECK_OUT, context.path_part("player"))


@api("POST", "/tournaments/{tournament}/board-matches")
async def move_to_board(context: RequestContext, body: MoveToBoard) -> Nothing:
    """An organiser has one match played on a real board. Its table is closed, and earns nothing."""
    return await ask_as_organiser(context, real_boards.MOVE_TO_BOARD, body)


@api("POST", "/tournaments/{tournament}/scores")
async def enter_score(context: RequestContext, body: ReportedScore) -> Nothing:
    """A real board's score. An organiser's counts at once, and a player's when an opponent agrees."""
    access = await tournament_in_path(context)
    if access.may_organise:
        return await context.ask(real_boards.ENTER_SCORE, Request(access.id, context.me.id, body))
    if (standing := access.details.standing) and not standing.is_member:
        raise MEMBERS_ONLY()
    player = own_id_in(context, await view_of(context, access)) or context.me.id
    return await context.ask(real_boards.CLAIM_SCORE, Request(access.id, player, body))


@api("POST", "/tournaments/{tournament}/corrections", rate=_MAY_PAIR_AGAIN)
async def correct_result(context: RequestContext, body: Correction) -> Nothing:
    """An organiser corrects a result that no table's record proves. What followed from it is paired again."""
    try:
        return await ask_as_organiser(context, real_boards.CORRECT, body)
    except Refused as refused:
        if refused.code == "later_match_begun":
            people = await people_in(context, await view_of(context, await tournament_in_path(context)))
            players = refused.facts["players"]
            refused.facts["names"] = [people[each].labelled_name for each in players if each in people]
        raise


@api("PUT", "/tournaments/{tournament}/names/{player}")
async def rename_entrant(context: RequestContext, body: Name) -> Nothing:
    """An organiser spells a name anew. If the club has that name already, the two become one person."""
    return await context.ask(named_players.RENAME, await _change_of_name(context, body.name))


@api("DELETE", "/tournaments/{tournament}/names/{player}")
async def erase_name(context: RequestContext) -> Nothing:
    """An organiser erases a name, in every tournament of its club. Its results stay, with no name."""
    return await context.ask(named_players.RENAME, await _change_of_name(context, None))


@api("PUT", "/tournaments/{tournament}/names/{player}/account")
async def join_name_to_account(context: RequestContext, body: Name) -> Nothing:
    """An organiser joins a name to a registered player, who gets its trophies and its season's points."""
    view = await view_of(context, await organised_by_me(context))
    player = _named_in_path(context)
    account = await context.ask(accounts.PLAYER_CALLED, body.name)
    entered = {each.player for each in view.entrants}
    others = entered | {each.account for each in view.named if each.id in entered - {player}}
    if account.id in others:
        raise named_players.PLAYS_HERE_ALREADY()
    return await context.ask_as_player(named_players.JOIN_TO_ACCOUNT, NameChange(view.id, player, account.id))


@api("DELETE", "/tournaments/{tournament}/names/{player}/account")
async def part_name_from_account(context: RequestContext) -> Nothing:
    """An organiser undoes the joining of a name to an account."""
    return await context.ask_as_player(named_players.JOIN_TO_ACCOUNT, await _change_of_name(context, None))


@api("GET", "/me/names")
async def joined_names(context: RequestContext) -> NamedPlayers:
    """The names that organisers have joined to your account."""
    return NamedPlayers(await context.ask(named_players.NAMES_OF_ACCOUNT, context.me.id))


@api("DELETE", "/me/names/{player}")
async def disown_name(context: RequestContext) -> Nothing:
    """Say that a name is not yours."""
    return await context.ask_as_player(named_players.DISOWN, context.path_part("player"))


async def _change_of_name(context: RequestContext, name: str | None) -> NameChange:
    view = await view_of(context, await organised_by_me(context))
    player = _named_in_path(context)
    return NameChange(view.id, player, name, [each.player for each in view.entrants if each.player != player])


def _named_in_path(context: RequestContext) -> str:
    if not is_named(player := context.path_part("player")):
        raise named_players.NO_SUCH_NAME()
    return player
