"""`make dashboards`: write dashboards/*.json. Edit this file, and not those."""

import json
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent / "dashboards"
SOURCE = {"type": "prometheus", "uid": "prometheus"}
REPLICA = "{{service}} {{instance}}"
Panel = dict[str, Any]


def rate(metric: str, by: str = "") -> str:
    return f"sum by ({by}) (rate(kahvehane_{metric}[$__rate_interval]))"


def quantile(share: float, metric: str, by: str = "", only: str = "") -> str:
    return f"histogram_quantile({share}, {rate(f'{metric}_bucket{only}', f'le, {by}'.rstrip(', '))})"


def panel(title: str, unit: str, queries: dict[str, str], kind: str = "timeseries") -> Panel:
    """`queries` goes by legend."""
    targets = [
        {"refId": chr(ord("A") + n), "expr": query, "legendFormat": legend, "instant": kind != "timeseries"}
        for n, (legend, query) in enumerate(queries.items())
    ]
    defaults = {"unit": unit, "min": 0, "color": {"mode": "palette-classic"}}
    return {
        "type": kind,
        "title": title,
        "datasource": SOURCE,
        "targets": targets,
        "fieldConfig": {"defaults": defaults, "overrides": []},
    }


def stat(title: str, unit: str, query: str) -> Panel:
    """It shows the value now. By default Grafana would show the last that there was, however long ago."""
    shown = panel(title, unit, {title: query}, "stat")
    shown["options"] = {"reduceOptions": {"calcs": ["last"]}}
    missing = {"match": "null+nan", "result": {"text": "No data", "color": "red"}}
    shown["fieldConfig"]["defaults"]["mappings"] = [{"type": "special", "options": missing}]
    return shown


def latencies(metric: str) -> dict[str, str]:
    return {"p50": quantile(0.5, metric), "p99": quantile(0.99, metric)}


_WORK = '{call!~"probe.*"}'
DASHBOARDS = {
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
            panel(
                "Dice: each face", "short", {"{{face}}": "max by (face) (kahvehane_dice_faces)"}, "bargauge"
            ),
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
        top = 0
        panels: list[Panel] = []
        for row in rows:
            width = 24 // len(row)
            height = 4 if row[0]["type"] == "stat" else 8
            for n, each in enumerate(row):
                panels.append(
                    {
                        "id": len(panels) + 1,
                        "gridPos": {"x": n * width, "y": top, "w": width, "h": height},
                        **each,
                    }
                )
            top += height
        dashboard = {
            "uid": f"kahvehane-{name}",
            "title": title,
            "tags": ["kahvehane"],
            "links": [{"type": "dashboards", "tags": ["kahvehane"], "keepTime": True}],
            "schemaVersion": 39,
            "refresh": "10s",
            "time": {"from": "now-1h", "to": "now"},
            "graphTooltip": 1,
            "panels": panels,
        }
        files[f"{name}.json"] = json.dumps(dashboard, indent=1) + "\n"
    return files


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for file, text in rendered().items():
        (FOLDER / file).write_text(text)
