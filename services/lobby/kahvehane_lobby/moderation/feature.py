from datetime import timedelta

from kahvehane.config.settings import Settings
from kahvehane.log.playtime import wall_time_before
from kahvehane.runtime.database import Database, Transaction
from kahvehane.runtime.service import Service
from kahvehane_lobby.accounts.addresses import Addresses
from kahvehane_lobby.feature import FINISH_EVERY, Feature, list_of
from kahvehane_lobby.moderation.acts import Moderation
from kahvehane_lobby.moderation.history import ActHistory
from kahvehane_lobby.moderation.reports import Reports
from kahvehane_lobby.moderation.takedowns import Takedowns

EXPORT = {
    "moderator": "is_moderator",
    "reports": list_of("""
        SELECT accused AS player, reason, at, table_id AS "table", closed_at, reply FROM reports
        WHERE reporter = id
    """),
}
_IS_NAMED = """
    EXISTS (SELECT FROM reports WHERE id IN (reporter, accused))
    OR EXISTS (SELECT FROM acts WHERE player = id)
    OR EXISTS (SELECT FROM act_notices WHERE player = id)
"""
_SPENT = "closed_at < %s OR reporter IN (SELECT id FROM players WHERE name = '' AND erased_at < now() - %s)"


async def serve(service: Service, database: Database) -> None:
    reports = Reports(database, service.bus)
    history = ActHistory(database, reports, Addresses(database, service.settings))
    acts = Moderation(database, service.bus, history)
    await service.serve_all(reports, history, acts, Takedowns(database, service.bus, history))
    service.every(FINISH_EVERY, acts.finish)


async def erase(transaction: Transaction, player: str) -> None:
    await transaction.rows(
        "UPDATE players SET is_moderator = false, mute_reason = '', ban_reason = '' WHERE id = %s", player
    )
    await transaction.rows("UPDATE acts SET old_name = NULL WHERE player = %s", player)
    await transaction.rows("DELETE FROM act_notices WHERE player = %s", player)


async def prune(database: Database, settings: Settings) -> None:
    age = timedelta(days=settings.report_days)
    await database.prune("reports", _SPENT, wall_time_before(age), age)


FEATURE = Feature(serve, EXPORT, erase, prune=prune, keeps_guest=_IS_NAMED)
