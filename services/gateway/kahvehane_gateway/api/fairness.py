"""What the site publishes so that it can be checked."""

from msgspec import Raw

from kahvehane import installed
from kahvehane.api import Nothing
from kahvehane.api.fairness import DiceStatistics, Keys
from kahvehane.messages import projections
from kahvehane.plugins.formats import ExportFormat, no_export
from kahvehane.record import Record
from kahvehane_gateway.api.endpoints import Download, Endpoints
from kahvehane_gateway.visit import Visit

api = Endpoints()


@api("GET", "/tables/{table}/record", holds=Record[Raw])
async def table_record(visit: Visit) -> Raw:
    """The signed record of an ended table."""
    return Raw(await visit.ask_for_all(projections.RECORD))


def _add_export_route(form: ExportFormat) -> None:
    async def export(visit: Visit) -> Download:
        if installed.export_formats().get(visit.table.game) != form:
            raise no_export(visit.table.game)
        return Download(f"{visit.table}.{form.extension}", await visit.ask_for_all(projections.EXPORT))

    export.__name__ = form.extension  # the operation's id
    export.__doc__ = form.description
    api("GET", f"/tables/{{table}}/match.{form.extension}")(export)


for _form in dict.fromkeys(installed.export_formats().values()):
    _add_export_route(_form)


@api("GET", "/keys")
async def keys(visit: Visit) -> Keys:
    """The public keys that sign records."""
    return await visit.ask(projections.KEYS, Nothing())


@api("GET", "/dice")
async def dice(visit: Visit) -> DiceStatistics:
    """Of every table with dice that has ended."""
    return await visit.ask(projections.DICE, Nothing())
