"""What the site publishes so that it can be checked."""

from msgspec import Raw

from kahvehane import installed
from kahvehane.api import Nothing
from kahvehane.api.fairness import DiceStatistics, Keys
from kahvehane.messages import projections
from kahvehane.plugins.formats import ExportFormat, no_export
from kahvehane.record import Record
from kahvehane_gateway.api.endpoints import Download, Endpoints
from kahvehane_gateway.context import RequestContext

api = Endpoints()


@api("GET", "/tables/{table}/record", holds=Record[Raw])
async def table_record(context: RequestContext) -> Raw:
    """The signed record of an ended table."""
    return Raw(await context.ask_for_all(projections.RECORD))


def _add_export_route(form: ExportFormat) -> None:
    async def export(context: RequestContext) -> Download:
        if installed.export_formats().get(context.table.game) != form:
            raise no_export(context.table.game)
        return Download(f"{context.table}.{form.extension}", await context.ask_for_all(projections.EXPORT))

    export.__name__ = form.extension  # the operation's id
    export.__doc__ = form.description
    api("GET", f"/tables/{{table}}/match.{form.extension}")(export)


for _form in dict.fromkeys(installed.export_formats().values()):
    _add_export_route(_form)


@api("GET", "/keys")
async def keys(context: RequestContext) -> Keys:
    """The public keys that sign records."""
    return await context.ask(projections.KEYS, Nothing())


@api("GET", "/dice")
async def dice(context: RequestContext) -> DiceStatistics:
    """Of every table with dice that has ended."""
    return await context.ask(projections.DICE, Nothing())
