"""What the site publishes so that it can be checked."""

from msgspec import Raw

from kahvehane.contracts import Nothing, fairness
from kahvehane.contracts.fairness import DiceStatistics, Keys
from kahvehane.plugins.formats import ExportFormat, export_formats, no_export
from kahvehane.records.table import Record
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.endpoints import Download, Endpoints

api = Endpoints("fairness")


@api("GET", "/tables/{table}/record", holds=Record[Raw])
async def table_record(context: RequestContext) -> Raw:
    """The signed record of an ended table."""
    return Raw(await context.ask_for_all(fairness.RECORD))


def _add_export_route(form: ExportFormat) -> None:
    async def export(context: RequestContext) -> Download:
        if export_formats().get(context.table.game) != form:
            raise no_export(context.table.game)
        return Download(f"{context.table}.{form.extension}", await context.ask_for_all(fairness.EXPORT))

    export.__name__ = form.extension  # the operation's id
    export.__doc__ = form.description
    api("GET", f"/tables/{{table}}/match.{form.extension}")(export)


for _form in dict.fromkeys(export_formats().values()):
    _add_export_route(_form)


@api("GET", "/keys")
async def keys(context: RequestContext) -> Keys:
    """The public keys that sign records."""
    return await context.ask(fairness.KEYS, Nothing())


@api("GET", "/dice")
async def dice(context: RequestContext) -> DiceStatistics:
    """Counts of all rolls at ended tables, with chi-square tests."""
    return await context.ask(fairness.DICE, Nothing())
