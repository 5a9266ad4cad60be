"""Data folders of stopped sites: copying them, reaching their servers, and being refused."""

import asyncio
import os
import shutil
import subprocess
from contextlib import asynccontextmanager

from kahvehane.config.settings import variable
from kahvehane_ops.instance import instance_at
from kahvehane_ops.local_servers.ports import free_port
from kahvehane_ops.parts.in_database import connected
from tests.support.site import kahvehane


def copy_of(source, target):
    """In the place of whatever is there, and with its owners, which PostgreSQL minds."""
    shutil.rmtree(target, ignore_errors=True)
    subprocess.run(["cp", "-a", source, target], check=True)
    return target


def environment(**settings):
    return os.environ | {variable(name): str(value) for name, value in settings.items()}


async def run(*arguments, cwd=None, **settings):
    return await asyncio.to_thread(kahvehane, *arguments, text=True, cwd=cwd, env=environment(**settings))


async def succeeds(*arguments, **settings):
    done = await run(*arguments, **settings)
    assert done.returncode == 0, done.stderr
    return done.stdout


async def refusal(*arguments, **settings):
    """The one line that the command fails with."""
    done = await run(*arguments, **settings)
    [line] = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (1, "")
    return line


async def refused_start(data):
    return await refusal("up", "--port", free_port(), "--data", data)


@asynccontextmanager
async def servers_of(data, **options):
    """The settings that name them as outside servers."""
    async with instance_at(data, compare_ids=False, **options) as (settings, _):
        yield {"nats_url": settings.nats_url, "database_url": settings.database_url}


async def query(url, statement):
    async with connected(url) as connection:
        cursor = await connection.raw.execute(statement)
        return cursor.description and await cursor.fetchall()
