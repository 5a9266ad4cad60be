"""Guests, accounts, sessions and tokens."""

import hmac
import secrets
from typing import Any, TypeVar

from msgspec import json
from msgspec.structs import replace

from kahvehane.api import Nothing
from kahvehane.api.players import (
    Confirmation,
    Credentials,
    Naming,
    PasswordChange,
    Player,
    Recovery,
    RecoveryCode,
    Registration,
    Session,
    Token,
    Tokens,
    TokenWish,
)
from kahvehane.calls import Call
from kahvehane.messages import lobby, notify
from kahvehane.messages.lobby import Keyed, Knock
from kahvehane.refusal import Refused
from kahvehane_gateway.api.endpoints import Endpoints
from kahvehane_gateway.api.personal_data import gathered
from kahvehane_gateway.limits.addresses import THIS_MACHINE
from kahvehane_gateway.limits.fair_queue import Busy
from kahvehane_gateway.visit import Visit

T = TypeVar("T")
A = TypeVar("A")
_HASHING_PATIENCE = 20
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTVWXYZ23456789"  # none that is mistaken for another on paper

api = Endpoints()


@api("POST", "/guests", status=201, anyone=True)
async def enter(visit: Visit, wish: Naming) -> Session:
    """Become a new guest."""
    _count_new_player(visit)
    token = visit.new_token = _new_token(visit)
    return Session(await visit.ask(lobby.ENTER, Keyed(wish.name, token)), token)


@api("GET", "/me")
async def me(visit: Visit) -> Player:
    """Whom this token belongs to."""
    return visit.me


@api("PUT", "/me")
async def rename(visit: Visit, wish: Naming) -> Player:
    return await visit.wish(lobby.RENAME, wish.name)


@api("GET", "/players/{player}")
async def player(visit: Visit) -> Player:
    return await visit.named_player()


@api("POST", "/accounts", status=201, anyone=True)
async def register(visit: Visit, wish: Registration) -> Session:
    """Register. A guest who asks keeps their id and their tables."""
    _count_new_player(visit)
    knock = _knock(visit, Credentials(wish.name, wish.password), wish.id)
    return await _admit(visit, lobby.REGISTER, knock, with_code=True)


@api("POST", "/sessions", status=201, anyone=True, banned_too=True)
async def sign_in(visit: Visit, wish: Credentials) -> Session:
    return await _admit(visit, lobby.SIGN_IN, _knock(visit, wish))


@api("POST", "/recovery", status=201, anyone=True, ends_session=True)
async def recover(visit: Visit, wish: Recovery) -> Session:
    """Trade the recovery code for a new password and a new code. Every other session and token ends."""
    knock = _knock(visit, replace(wish, id=None), wish.id)
    session = await _admit(visit, lobby.RECOVER, knock, with_code=True)
    await notify.UNSUBSCRIBE_ALL.tell(visit.house.bus, session.player.id)  # the new code must not wait on it
    return session


@api("PUT", "/me/password", ends_session=True)
async def change_password(visit: Visit, wish: PasswordChange) -> Session:
    """Every other session and token ends."""
    session = await _admit(visit, lobby.CHANGE_PASSWORD, _knock(visit, replace(wish, id=None), wish.id))
    await notify.UNSUBSCRIBE_ALL.tell(visit.house.bus, session.player.id)
    return session


@api("POST", "/me/recovery-code")
async def renew_recovery_code(visit: Visit, wish: Confirmation) -> RecoveryCode:
    knock = _knock(visit, wish)
    await _ask_with_password(visit, lobby.RENEW_RECOVERY_CODE, knock)
    return RecoveryCode(knock.recovery_code)


@api("DELETE", "/me/session", banned_too=True)
async def sign_out(visit: Visit) -> Nothing:
    visit.new_token = ""
    return await visit.wish(lobby.SIGN_OUT, visit.token)


@api("DELETE", "/me/sessions")
async def sign_out_everywhere(visit: Visit) -> Nothing:
    """End every session, token and push subscription."""
    visit.new_token = ""
    await visit.ask(notify.UNSUBSCRIBE_ALL, visit.me.id)
    return await visit.ask(lobby.SIGN_OUT_EVERYWHERE, visit.me.id)


@api("GET", "/me/tokens")
async def tokens(visit: Visit) -> Tokens:
    return await visit.ask(lobby.TOKENS, visit.me.id)


@api("POST", "/me/tokens", status=201)
async def issue_token(visit: Visit, wish: TokenWish) -> Token:
    if not visit.me.registered:
        raise Refused("not_registered", "a guest has only the token that they entered with")
    return await visit.wish(lobby.ISSUE_TOKEN, Keyed(wish.label, _new_token(visit), session=visit.token))


@api("DELETE", "/me/tokens/{token:[0-9a-f]+}")
async def revoke_token(visit: Visit) -> Nothing:
    return await visit.wish(lobby.REVOKE_TOKEN, visit.request.match_info["token"])


@api("GET", "/me/data", banned_too=True)
async def data(visit: Visit) -> dict[str, Any]:
    """All that the site holds about you."""
    return await gathered(visit)


@api("POST", "/me/erasure", banned_too=True)
async def erase(visit: Visit, wish: Confirmation) -> Nothing:
    """Your games stay, under an id that no longer has a name."""
    await _ask_with_password(visit, lobby.CONFIRM, _knock(visit, wish))
    visit.new_token = ""
    return await visit.ask(lobby.ERASE, visit.me.id)


async def _admit(
    visit: Visit, call: Call[Knock[T], Player], knock: Knock[T], with_code: bool = False
) -> Session:
    visit.new_token = knock.token
    player = await _ask_with_password(visit, call, knock)
    return Session(player, knock.token, knock.recovery_code if with_code else None)


async def _ask_with_password(visit: Visit, call: Call[Knock[T], A], knock: Knock[T]) -> A:
    """Hashing is slow, so requests queue for it here, where one whose client has gone can be dropped."""
    async with visit.house.limits.passwords.turn(visit.caller):
        visit.require_connection()
        return await call.ask(visit.house.bus, knock, _HASHING_PATIENCE)


def _count_new_player(visit: Visit) -> None:
    """This machine is let off, for the sake of `kahvehane load`."""
    address = visit.caller.address
    if (
        address != THIS_MACHINE
        and not visit.visitor
        and not visit.house.limits.new_players.of(address).take()
    ):
        raise Busy("too many new players come from this address")


def _knock(visit: Visit, wish: T, request: str | None = None) -> Knock[T]:
    """The new secrets derive from the request's id, so that its repeat finds the session that it made."""
    derived = hmac.digest((request or _new_token(visit)).encode(), json.encode(wish), "sha512")
    number = int.from_bytes(derived[32:])
    letters = "".join(
        _CODE_LETTERS[number // len(_CODE_LETTERS) ** n % len(_CODE_LETTERS)] for n in range(20)
    )
    code = "-".join(letters[n : n + 4] for n in range(0, 20, 4))
    return Knock(wish, visit.visitor_id, visit.caller.address, derived[:32].hex(), code)


def _new_token(visit: Visit) -> str:
    """Copies of a request that has a key make the same one, even if they run side by side."""
    return visit.secret_id or secrets.token_urlsafe(32)
