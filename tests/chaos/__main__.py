import asyncio
import math
import random
import signal
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, nullcontext
from functools import partial
from pathlib import Path

import click
import uvloop

from kahvehane.client import Client
from kahvehane_ops.local_servers.programs import NATS, POSTGRES, provide
from tests.chaos.checker import violations
from tests.chaos.cluster import Cluster, libfaketime
from tests.chaos.faults import BEFORE_POWER_CUTS, Saboteur, schedule
from tests.chaos.history import History
from tests.chaos.network import isolate
from tests.chaos.players import KINDS, Party
from tests.chaos.stored import WIND_DOWN_SECONDS, guests_of, what_is_stored
from tests.chaos.tournaments import keep_holding
from tests.support.people import PASSWORD
from tests.support.site import kahvehane
from tests.support.waiting import eventually

NOTICEABLE = 0.5
SETTINGS = {
    "bot_pace_seconds": 0,
    "bot_workers": 1,
    "password_megabytes": 1,
    "reward_daily_matches": 10_000,
    "max_open_tables": 50,
    "max_unplayed_tables": 10_000,
    "address_key": "chaos",
    "archive_after_seconds": 15,
    "archive_every_seconds": 15,
}


async def play_through_faults(site, tables, count, seed):
    chance, history, over, faults = random.Random(seed), History(), asyncio.Event(), []
    async with AsyncExitStack() as stack:
        people = [
            await stack.enter_async_context(Client(site.url, patience=90)) for _ in range(max(4, tables // 5))
        ]
        for n, each in enumerate(people):
            await each.register(f"Player {n}", PASSWORD)
        async with site.schema("lobby") as lobby:  # so that no jump of a clock makes them guests at a match
            await lobby.rows("UPDATE players SET registered_at = 0")
        playing = []
        for n in range(tables):
            kind = KINDS[n % len(KINDS)]
            party = Party(kind, chance.sample(people, kind[1]), history, random.Random(chance.random()), over)
            playing.append(asyncio.create_task(party.play_on()))
            stack.callback(playing[-1].cancel)
            if n % 10 == 9 or n == tables - 1:
                await asyncio.wait_for(party.seated.wait(), 30)
        holding = asyncio.create_task(keep_holding(site.url, over))
        saboteur = Saboteur(site, chance)
        for group in schedule(chance, count, site.can_cut_power):
            struck = await saboteur.strike(group)
            # Or the next fault would lengthen a wait, and this one would be blamed for it.
            await eventually(partial(history.has_answered_all_before, struck[0].healed), WIND_DOWN_SECONDS)
            for fault in struck:
                faults.append(fault)
                print(
                    len(faults),
                    kind_of(fault),
                    fault.way,
                    fault.victim,
                    f"{recovery(history, fault)[0]:.1f} s",
                    flush=True,
                )
        over.set()
        history.errors += await holding
        done, waiting = await asyncio.wait(playing, timeout=WIND_DOWN_SECONDS)
        history.errors += [repr(each.exception()) for each in done if each.exception()]
        history.errors += ["a table's players are still waiting"] * len(waiting)
    return history, faults


def recovery(history, fault):
    """From when a fault was lifted until the last noticeable wait that met it was over; and the longest."""
    waits = [
        (began, ended)
        for began, ended in history.waits
        if began < fault.healed - NOTICEABLE and ended > fault.began
    ]
    recovered = max([0, *(ended - fault.lifted for began, ended in waits if ended - began > NOTICEABLE)])
    return recovered, max([0, *(ended - began for began, ended in waits)])


def kind_of(fault):
    if not fault.is_alone:
        return "two at once"
    if fault.way in ("kill", "pause", "restart"):
        return f"a process: {fault.victim if fault.victim in ('nats', 'postgres') else 'a service'}"
    return f"{fault.way}: {fault.victim}"


def report_recovery(history, faults):
    by_kind = defaultdict(list)
    for fault in faults:
        by_kind[kind_of(fault)].append(recovery(history, fault))
    for kind, figures in sorted(by_kind.items()):
        times, longest = sorted(each[0] for each in figures), max(each[1] for each in figures)
        p50, p95 = (times[math.ceil(share * len(times)) - 1] for share in (0.5, 0.95))
        print(f"{kind}, {len(times)} faults: p50 {p50:.1f} s, p95 {p95:.1f} s; longest wait {longest:.1f} s")


async def run_and_check(cluster, tables, count, seed):
    async with cluster.running():
        history, faults = await play_through_faults(cluster, tables, count, seed)
        found = list(violations(history, *await what_is_stored(cluster), await guests_of(cluster)))
        audit = await asyncio.to_thread(kahvehane, "audit", env=cluster.environment(), text=True)
        async with cluster.schema("archive") as archive:
            [(archived,)] = await archive.rows("SELECT count(*) FROM tables")
            [(results,)] = await archive.rows("SELECT count(*) FROM result_entries")
        print(f"{archived} tables and {results} results were archived meanwhile")
    return history, faults, found, audit


@click.command()
@click.option("--tables", default=200)
@click.option("--faults", "count", default=100)
@click.option("--seed", default=1)
@click.option(
    "--keep", type=click.Path(path_type=Path), help="A folder to leave the site's data and logs in."
)
def main(tables, count, seed, keep):
    libfaketime()
    provide(NATS)
    provide(POSTGRES)
    isolate()
    # A shell's background job ignores SIGINT, and its children would then ignore the fault "restart".
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with tempfile.TemporaryDirectory() as folder:
        (keep or Path(folder)).mkdir(exist_ok=True)
        cluster = Cluster((keep or Path(folder)) / "data", **SETTINGS)
        has_power_cuts = count > BEFORE_POWER_CUTS
        with cluster.own_disks() if has_power_cuts else nullcontext():
            if has_power_cuts and not cluster.can_cut_power:
                print("This run has no power cuts: they need root, mkfs.ext4 and loop devices.")
            history, faults, found, audit = uvloop.run(run_and_check(cluster, tables, count, seed))
    found += [("error", f"{times} × {error}") for error, times in Counter(history.errors).items()]
    found += [("audit", audit.stdout + audit.stderr)] if audit.returncode else []
    report_recovery(history, faults)
    for kind, detail in found[:50]:
        print(f"{kind}: {detail}")
    moves = sum(len(each.acknowledged) for each in history.tables.values())
    print(f"{len(faults)} faults, {len(history.tables)} tables, {moves} moves: {len(found)} violations")
    sys.exit(bool(found))


main()
