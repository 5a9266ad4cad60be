from kahvehane.config.settings import Settings
from kahvehane.contracts import Nothing, invitations
from kahvehane.contracts.invitations import Invitation, InvitationRequest, Invitations
from kahvehane.contracts.text import clean_text
from kahvehane.log.playtime import wall_time
from kahvehane.runtime.answering import handles
from kahvehane.runtime.database import Batch, Database, Transaction
from kahvehane.runtime.service import Service
from kahvehane.table.timing import milliseconds
from kahvehane_lobby.feature import Feature, list_of

_IS_VALID = "used < uses AND expires_at > %s"
_COLUMNS = "code AS id, label, uses, used, expires_at"
_MAKE = f"""
    INSERT INTO invitations (code, label, moderator, uses, expires_at) VALUES (%s, %s, %s, %s, %s)
    ON CONFLICT (code) DO UPDATE SET code = excluded.code RETURNING {_COLUMNS}
"""
_VALID = f"SELECT {_COLUMNS} FROM invitations WHERE {_IS_VALID} ORDER BY expires_at DESC"
_CHECK = f"SELECT 1 FROM invitations WHERE code = %s AND {_IS_VALID}"
_USE = f"UPDATE invitations SET used = used + 1 WHERE code = %s AND {_IS_VALID} RETURNING 1"


async def use_invitation(transaction: Transaction, code: str) -> None:
    if not await transaction.rows(_USE, code, wall_time()):
        raise invitations.INVITATION_REVOKED()


def revoke_invitations_of(moderator: str) -> Batch:
    return "UPDATE invitations SET uses = used WHERE moderator = %s", [(moderator,)]


class SiteInvitations:
    """Handlers for invitations."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @handles(invitations.INVITE)
    async def make(self, call: InvitationRequest) -> Invitation:
        label = clean_text(call.terms.label)
        expires_at = wall_time() + milliseconds(call.terms.days * 24 * 3600)
        async with self._database.transaction() as transaction:
            await transaction.advisory_lock("invitations")
            [invitation] = await transaction.objects(
                Invitation, _MAKE, call.code, label, call.moderator, call.terms.uses, expires_at
            )
            if len(await transaction.rows(_VALID, wall_time())) > invitations.MAX_INVITATIONS:
                raise invitations.TOO_MANY_INVITATIONS()
        return invitation

    @handles(invitations.INVITATIONS)
    async def valid(self, _call: Nothing) -> Invitations:
        return Invitations(await self._database.objects(Invitation, _VALID, wall_time()))

    @handles(invitations.CHECK_INVITATION)
    async def check(self, code: str) -> Nothing:
        if not await self._database.rows(_CHECK, code, wall_time()):
            raise invitations.INVITATION_REVOKED()
        return Nothing()

    @handles(invitations.REVOKE_INVITATION)
    async def revoke(self, code: str) -> Nothing:
        """The row stays until it expires, so that a late copy of its request cannot make it again."""
        await self._database.rows("UPDATE invitations SET uses = used WHERE code = %s", code)
        return Nothing()


async def serve(service: Service, database: Database) -> None:
    await service.serve_all(SiteInvitations(database))


async def erase(transaction: Transaction, player: str) -> None:
    await transaction.rows("UPDATE invitations SET uses = used, label = '' WHERE moderator = %s", player)


async def prune(database: Database, _settings: Settings) -> None:
    await database.prune("invitations", "expires_at < %s", wall_time())


EXPORT = {
    "site_invitations": list_of("SELECT label, uses, used, expires_at FROM invitations WHERE moderator = id")
}
FEATURE = Feature(serve, EXPORT, erase, prune=prune)
