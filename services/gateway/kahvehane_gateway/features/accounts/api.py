"""Guests, accounts, sessions and tokens."""

import hmac
from typing import Any, TypeVar

from msgspec import json
from msgspec.structs import replace

from kahvehane.contracts import Nothing, accounts, inbox
from kahvehane.contracts.accounts import (
    AvatarChoice,
    Confirmation,
    Credentials,
    LinkRecovery,
    NamedToken,
    Naming,
    NewToken,
    PasswordChange,
    PasswordRequest,
    Player,
    Recovery,
    RecoveryCode,
    Registration,
    Session,
    Token,
    Tokens,
)
from kahvehane.contracts.invitations import INVITATION_NEEDED
from kahvehane.messaging.calls import Call
from kahvehane.telemetry.stopwatch import untimed
from kahvehane_gateway import features
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.endpoints import Endpoints
from kahvehane_gateway.limits.fair_queue import Busy
from kahvehane_gateway.sockets.subscriptions import announce_changed_player

T = TypeVar("T")
A = TypeVar("A")
_HASHING_TIMEOUT = 20
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTVWXYZ23456789"  # none that is mistaken for another on paper

api = Endpoints("accounts", {"token": {"type": "string", "pattern": "^[0-9a-f]+$"}})


@api("POST", "/guests", status=201, anyone=True)
async def enter(context: RequestContext, body: Naming) -> Session:
    """Become a new guest."""
    if context.app.settings.access != "open":
        raise INVITATION_NEEDED()
    _count_new_player(context)
    token = context.new_token = context.key
    request = NamedToken(body.name, token, address=context.caller.address)
    return Session(await context.ask(accounts.CREATE_GUEST, request), token)


@api("GET", "/me")
async def me(context: RequestContext) -> Player:
    """Whom this token belongs to."""
    return context.me


@api("PUT", "/me")
async def rename(context: RequestContext, body: Naming) -> Player:
    """Change your name."""
    return await _announced(context, await context.ask_as_player(accounts.RENAME, body.name))


@api("PUT", "/me/avatar")
async def choose_avatar(context: RequestContext, body: AvatarChoice) -> Player:
    """Choose the drawing that stands for you at a table."""
    return await _announced(context, await context.ask_as_player(accounts.CHOOSE_AVATAR, body.avatar))


@api("PUT", "/me/bot", idempotent=True)
async def declare_bot(context: RequestContext) -> Player:
    """Declare, for good, that a program plays this account."""
    return await _announced(context, await context.ask(accounts.DECLARE_BOT, context.me.id))


@api("GET", "/players/{player}")
async def player(context: RequestContext) -> Player:
    """A player. The name is empty once erased, and the face is /static/avatars/{avatar}.svg."""
    return await context.named_player()


@api("POST", "/accounts", status=201, anyone=True, reach="strangers")
async def register(context: RequestContext, body: Registration) -> Session:
    """Register, with an `invitation` unless the site is open. A guest keeps their id and their tables."""
    _require_passwords(context)
    _count_new_player(context)
    request = _password_request(context, Credentials(body.name, body.password))
    if context.app.settings.access != "open":
        if not body.invitation:
            raise INVITATION_NEEDED()
        request = replace(request, invitation=body.invitation)
    session = await _admit(context, accounts.REGISTER, request, with_code=True)
    await announce_changed_player(context.app.bus, session.player)
    return session


@api("POST", "/sessions", status=201, anyone=True, allow_banned=True, reach="strangers")
async def sign_in(context: RequestContext, body: Credentials) -> Session:
    """Get a session for a registered name and its password."""
    _require_passwords(context)
    return await _admit(context, accounts.SIGN_IN, _password_request(context, body))


@api("POST", "/recovery", status=201, anyone=True, ends_session=True, reach="strangers")
async def recover(context: RequestContext, body: Recovery) -> Session:
    """Trade the recovery code for a new password and a new code. Every other session and token ends."""
    _require_passwords(context)
    request = _password_request(context, replace(body, id=None))
    session = await _admit(context, accounts.RECOVER, request, with_code=True)
    await inbox.UNSUBSCRIBE_ALL.tell(context.app.bus, session.player.id)  # the new code must not wait on it
    return session


@api("POST", "/recovery/link", status=201, anyone=True, ends_session=True, reach="strangers")
async def recover_by_link(context: RequestContext, body: LinkRecovery) -> Session:
    """Trade a moderator's link for a new password and a new code. Every other session and token ends."""
    has_passwords = context.app.settings.passwords
    request = _password_request(context, replace(body, id=None))
    if not has_passwords:
        request = replace(request, recovery_code="")
    session = await _admit(context, accounts.RECOVER_BY_LINK, request, with_code=has_passwords)
    await inbox.UNSUBSCRIBE_ALL.tell(context.app.bus, session.player.id)
    return session


@api("POST", "/me/confirmation")
async def confirm(context: RequestContext, body: Confirmation) -> Nothing:
    """Give your password, so that for five minutes this session may link the account to a provider."""
    return await _confirm(context, body)


@api("PUT", "/me/password", ends_session=True)
async def change_password(context: RequestContext, body: PasswordChange) -> Session:
    """Change your password, and get a new session. Every other session and token ends."""
    _require_passwords(context)
    session = await _admit(
        context, accounts.CHANGE_PASSWORD, _password_request(context, replace(body, id=None))
    )
    await inbox.UNSUBSCRIBE_ALL.tell(context.app.bus, session.player.id)
    return session


@api("POST", "/me/recovery-code")
async def renew_recovery_code(context: RequestContext, body: Confirmation) -> RecoveryCode:
    """Replace your recovery code."""
    _require_passwords(context)
    request = _password_request(context, body)
    await _ask_with_password(context, accounts.RENEW_RECOVERY_CODE, request)
    return RecoveryCode(request.recovery_code)


@api("DELETE", "/me/session", allow_banned=True, reach="guests")
async def sign_out(context: RequestContext) -> Nothing:
    """End this session."""
    context.new_token = ""
    return await context.ask_as_player(accounts.SIGN_OUT, context.token)


@api("DELETE", "/me/sessions")
async def sign_out_everywhere(context: RequestContext) -> Nothing:
    """End every session, token and push subscription."""
    context.new_token = ""
    await context.ask(inbox.UNSUBSCRIBE_ALL, context.me.id)
    return await context.ask(accounts.SIGN_OUT_EVERYWHERE, context.me.id)


@api("GET", "/me/tokens")
async def tokens(context: RequestContext) -> Tokens:
    """Your API tokens, without their secrets."""
    return await context.ask(accounts.TOKENS, context.me.id)


@api("POST", "/me/tokens", status=201)
async def issue_token(context: RequestContext, body: NewToken) -> Token:
    """Make an API token. Its secret `token` is shown only this once."""
    if not context.me.registered:
        raise accounts.NOT_REGISTERED("a guest has only the token that they entered with")
    return await context.ask_as_player(
        accounts.ISSUE_TOKEN, NamedToken(body.label, context.key, session=context.token)
    )


@api("DELETE", "/me/tokens/{token:[0-9a-f]+}")
async def revoke_token(context: RequestContext) -> Nothing:
    """Revoke the API token with this id."""
    return await context.ask_as_player(accounts.REVOKE_TOKEN, context.request.match_info["token"])


@api("GET", "/me/data", allow_banned=True, reach="guests")
async def data(context: RequestContext) -> dict[str, Any]:
    """All that the site holds about you."""
    context.app.limits.downloads.of(context.me.id).take_or_refuse()
    held = {"account": await context.ask(accounts.ACCOUNT_DATA, context.me.id)}
    for group in features.declared(Endpoints):
        for export in group.exports:
            held |= await export(context)
    return held


@api("POST", "/me/erasure", allow_banned=True, reach="guests")
async def erase(context: RequestContext, body: Confirmation) -> Nothing:
    """Erase your account; a guest sends no password. Your games stay, under an id with no name."""
    await _confirm(context, body)
    context.new_token = ""
    return await context.ask(accounts.ERASE, context.me.id)


async def _confirm(context: RequestContext, body: Confirmation) -> Nothing:
    request = replace(_password_request(context, body), session=context.token)
    return await _ask_with_password(context, accounts.CONFIRM, request)


def _require_passwords(context: RequestContext) -> None:
    if not context.app.settings.passwords:
        raise accounts.PASSWORDS_OFF()


async def _admit(
    context: RequestContext,
    call: Call[PasswordRequest[T], Player],
    request: PasswordRequest[T],
    with_code: bool = False,
) -> Session:
    context.new_token = request.token
    player = await _ask_with_password(context, call, request)
    return Session(player, request.token, request.recovery_code if with_code else None)


async def _ask_with_password(
    context: RequestContext, call: Call[PasswordRequest[T], A], request: PasswordRequest[T]
) -> A:
    """Hashing is slow, so requests queue for it here, where one whose client has gone can be dropped."""
    with untimed():
        async with context.app.limits.passwords.turn(context.caller):
            context.require_connection()
            return await call.ask(context.app.bus, request, _HASHING_TIMEOUT)


def _count_new_player(context: RequestContext) -> None:
    """This machine is let off, for the sake of `kahvehane load`."""
    address = context.caller.address
    if (
        address != accounts.THIS_MACHINE
        and not context.visitor
        and not context.app.limits.new_players.of(address).take()
    ):
        raise Busy("too many new players come from this address")


def _password_request(context: RequestContext, body: T) -> PasswordRequest[T]:
    """The new secrets derive from the request's key, so that its repeat finds the session that it made."""
    derived = hmac.digest(context.key.encode(), json.encode(body), "sha512")
    number = int.from_bytes(derived[32:])
    letters = "".join(
        _CODE_LETTERS[number // len(_CODE_LETTERS) ** n % len(_CODE_LETTERS)] for n in range(20)
    )
    code = "-".join(letters[n : n + 4] for n in range(0, 20, 4))
    return PasswordRequest(body, context.visitor_id, context.caller.address, derived[:32].hex(), code)


async def _announced(context: RequestContext, changed: Player) -> Player:
    await announce_changed_player(context.app.bus, changed)
    return changed
