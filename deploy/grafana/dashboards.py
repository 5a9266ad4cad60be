"""`make dashboards`: write dashboards/*.json with Grafana's Foundation SDK. Edit this file, and not those."""

from itertools import count
from pathlib import Path

from grafana_foundation_sdk.builders import bargauge, common, prometheus, timeseries
from grafana_foundation_sdk.builders import stat as stat_panel
from grafana_foundation_sdk.builders.dashboard import Dashboard, DashboardLink, FieldColor
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.models import dashboard as model
from grafana_foundation_sdk.models.common import (
    LegendDisplayMode,
    LegendPlacement,
    SortOrder,
    TooltipDisplayMode,
    VizOrientation,
)

FOLDER = Path(__file__).parent / "dashboards"
SOURCE = model.DataSourceRef("prometheus", "prometheus")
REPLICA = "{{service}} {{instance}}"
Panel = timeseries.Panel | stat_panel.Panel | bargauge.Panel


def rate(metric: str, by: str = "") -> str:
    return f"sum by ({by}) (rate(kahvehane_{metric}[$__rate_interval]))"


def quantile(share: float, metric: str, by: str = "", only: str = "") -> str:
    return f"histogram_quantile({share}, {rate(f'{metric}_bucket{only}', f'le, {by}'.rstrip(', '))})"


def _filled(empty: Panel, title: str, unit: str, queries: dict[str, str]) -> Panel:
    """`queries` goes by legend."""
    colours = FieldColor().mode(model.FieldColorModeId.PALETTE_CLASSIC)
    filled = empty.title(title).datasource(SOURCE).unit(unit).min(0).color_scheme(colours)
    for n, (legend, expression) in enumerate(queries.items()):
        query = prometheus.Dataquery().ref_id(chr(ord("A") + n)).expr(expression).legend_format(legend)
        filled.with_target(query.range() if isinstance(empty, timeseries.Panel) else query.instant())
    return filled


def panel(title: str, unit: str, queries: dict[str, str]) -> Panel:
    legend = common.VizLegendOptions().show_legend(True).display_mode(LegendDisplayMode.LIST)
    tooltip = common.VizTooltipOptions().mode(TooltipDisplayMode.MULTI).sort(SortOrder.DESCENDING)
    empty = timeseries.Panel().height(8).legend(legend.placement(LegendPlacement.BOTTOM)).tooltip(tooltip)
    return _filled(empty, title, unit, queries)


def bars(title: str, unit: str, queries: dict[str, str]) -> Panel:
    empty = bargauge.Panel().height(8).orientation(VizOrientation.HORIZONTAL).reduce_options(_the_value_now())
    return _filled(empty, title, unit, queries)


def stat(title: str, unit: str, query: str) -> Panel:
    missing = model.DashboardSpecialValueMapOptions(
        model.SpecialValueMatch.NULL_AND_NAN, model.ValueMappingResult(text="No data", color="red")
    )
    empty = stat_panel.Panel().height(4).reduce_options(_the_value_now())
    return _filled(empty.mappings([model.SpecialValueMap(missing)]), title, unit, {title: query})


def _the_value_now() -> common.ReduceDataOptions:
    """By default Grafana would show the last that there was, however long ago."""
    return common.ReduceDataOptions().calcs(["last"])


def latencies(metric: str) -> dict[str, str]:
    return {"p50": quantile(0.5, metric), "p99": quantile(0.99, metric)}


_WORK = '{call!~"probe.*"}'
DASHBOARDS: dict[str, list[list[Panel]]] = {
    "Overview": [
        [
            stat("Players online", "short", "sum(kahvehane_players)"),
            stat("Tables", "short", "sum(max by (game) (kahvehane_tables))"),
            stat("Turns a second", "short", rate("turns_total")),
            stat("Clocks running", "bool_yes_no", "max(kahvehane_clock_running)"),
        ],
        [
            panel("Turns a second", "short", {"{{game}}": rate("turns_total", "game")}),
            panel("Move latency", "s", latencies("move_seconds")),
        ],
        [
            panel(
                "Tables and sockets",
                "short",
                {"{{game}} tables": "max by (game) (kahvehane_tables)", "sockets": "sum(kahvehane_sockets)"},
            ),
            panel(
                "Errors",
                "ops",
                {
                    "told {{code}}": rate(
                        'refusals_total{code=~"unavailable|busy|disk_full|internal"}', "code"
                    ),
                    "failed calls": rate('calls_total{result="failed"}'),
                    "commits retried": rate("retried_total"),
                    "slow sockets dropped": rate("sockets_dropped_total"),
                },
            ),
        ],
    ],
    "Services": [
        [
            panel("Calls a second", "ops", {REPLICA: rate("calls_total", "service, instance")}),
            panel(
                "Call latency, p99",
                "s",
                {REPLICA: quantile(0.99, "call_seconds", "service, instance", _WORK)},
            ),
        ],
        [
            panel("Conflicts a second", "ops", {REPLICA: rate("conflicts_total", "service, instance")}),
            panel(
                "Consumer lag, in commits",
                "short",
                {REPLICA: "sum by (service, instance) (kahvehane_consumer_pending)"},
            ),
        ],
        [
            panel(
                "Event-loop lag, p99", "s", {REPLICA: quantile(0.99, "loop_lag_seconds", "service, instance")}
            ),
            panel("Replicas up", "short", {"{{service}}": 'sum by (service) (up{job="kahvehane"})'}),
        ],
        [
            panel(
                "CPU, in cores",
                "short",
                {REPLICA: 'rate(process_cpu_seconds_total{job="kahvehane"}[$__rate_interval])'},
            ),
            panel("Memory", "bytes", {REPLICA: 'process_resident_memory_bytes{job="kahvehane"}'}),
        ],
    ],
    "Games and fairness": [
        [
            stat("Unrevealed seeds", "short", "max(kahvehane_unrevealed_tables)"),
            stat("Stuck tables", "short", "max(kahvehane_overdue_tables)"),
            stat("Clocks stopped, in all", "s", "max(kahvehane_stopped_seconds)"),
            stat("Dice: chi-square p", "none", "min(kahvehane_dice_p_value)"),
        ],
        [
            panel(
                "Endings a minute, by cause",
                "short",
                {"{{game}} {{reason}}": f"60 * {rate('endings_total', 'game, reason')}"},
            ),
            bars("Dice: each face", "short", {"{{face}}": "max by (face) (kahvehane_dice_faces)"}),
        ],
        [
            panel("Lateness of flags and other deadlines", "s", latencies("deadline_lateness_seconds")),
            panel(
                "Share of time that the clocks stood still",
                "percentunit",
                {"stopped": "1 - max(avg_over_time(kahvehane_clock_running[$__rate_interval]))"},
            ),
        ],
        [
            panel(
                "Bot think time, p99",
                "s",
                {"{{game}} {{level}}": quantile(0.99, "bot_think_seconds", "game, level")},
            ),
            panel(
                "Tavla searches, by depth", "ops", {"depth {{depth}}": rate("bot_searches_total", "depth")}
            ),
        ],
        [
            panel("Notices a minute", "short", {"{{kind}}": f"60 * {rate('notices_total', 'kind')}"}),
            panel("Pushes a minute", "short", {"{{result}}": f"60 * {rate('pushes_total', 'result')}"}),
        ],
        [
            panel("Tournaments under way", "short", {"active": "max(kahvehane_tournaments_active)"}),
            panel(
                "Tournament events a minute",
                "short",
                {"{{type}}": f"60 * {rate('tournament_events_total', 'type')}"},
            ),
        ],
    ],
}


def rendered() -> dict[str, str]:
    """Each dashboard's JSON, by its file's name."""
    files = {}
    for title, rows in DASHBOARDS.items():
        name = title.lower().replace(" ", "-")
        others = DashboardLink("Kahvehane").type(model.DashboardLinkType.DASHBOARDS).tags(["kahvehane"])
        dashboard = Dashboard(title).uid(f"kahvehane-{name}").tags(["kahvehane"]).link(others.keep_time(True))
        dashboard.refresh("10s").time("now-1h", "now").tooltip(model.DashboardCursorSync.CROSSHAIR)
        ids = count(1)
        for row in rows:
            for each in row:
                dashboard.with_panel(each.id(next(ids)).span(24 // len(row)))
        files[f"{name}.json"] = JSONEncoder(sort_keys=True, indent=1).encode(dashboard.build()) + "\n"
    return files


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for file, text in rendered().items():
        (FOLDER / file).write_text(text)
