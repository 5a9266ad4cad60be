"""Archiving a site's tables, and looking at where they are."""

import asyncio
import json
import os
from contextlib import asynccontextmanager

from kahvehane.log.consumer import until_checkpoints_consumed
from kahvehane.log.playtime import wall_time
from kahvehane.log.purging import tables_in
from kahvehane.log.tables import TableLog
from kahvehane_archive import archiver
from kahvehane_archive.reader import ArchiveReader
from tests.support.site import kahvehane


async def command(site, *arguments, **environment):
    return await asyncio.to_thread(
        kahvehane, *arguments, "--data", site.data, text=True, env=os.environ | environment
    )


async def archive_now(site):
    done = await command(site, "archive", "--older-than", 0)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


async def in_jetstream(site):
    async with site.bus() as bus:
        return {table for shard in (0, 1) for table in await tables_in(bus, shard)}


@asynccontextmanager
async def whole_log(site, url=None):
    async with site.bus() as bus, site.schema("archive") as index:
        archive = ArchiveReader(index, url or str(site.data / "archive"))
        yield bus, archive, TableLog(bus, archive)


async def stored_commits(site):
    async with whole_log(site) as (_, _, log):
        return sorted([(each.table, each.data) async for batch in log.everything({}) for each in batch])


async def archive_here(bus, archive):
    """Without starting a process."""
    await asyncio.wait_for(until_checkpoints_consumed(bus), 30)
    run = archiver.Archiver(bus, archive, wall_time())
    await run.run()
    return run.done


async def rows(site, schema, query, *values):
    async with site.schema(schema) as database:
        return await database.rows(query, *values)


async def findings(site):
    return json.loads((await command(site, "audit", "--json")).stdout)["findings"]
