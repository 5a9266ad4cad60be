"""What a service checks as it starts: those parts of the site that it can see.

An orchestrator may start it before `provision`, or without it. Only a service with a database loads a driver.
"""

from contextlib import suppress

from kahvehane.config.settings import Settings, settings_of
from kahvehane.log.results import ResultLog
from kahvehane.log.shards import shards_among, stream_names
from kahvehane.log.streams import RESULT_STREAM, read_last, stream_of
from kahvehane.messaging.bus import Bus, Unavailable
from kahvehane.messaging.outage import retry_on_outage
from kahvehane.runtime.nats_login import connect
from kahvehane.runtime.process import Main
from kahvehane_ops.local_servers.folder import KEY_FILES
from kahvehane_ops.parts.in_streams import identity_in_streams
from kahvehane_ops.parts.keys import key_files, key_problems, note_keys
from kahvehane_ops.parts.problems import Problem, behind, refuse

WITH_A_DATABASE = ("bots", "clock", "lobby", "notify", "projections", "tournaments")


async def check_and_run(service: str, main: Main) -> None:
    settings = settings_of(service)
    _require_settings(service, settings)
    bus = await connect(settings, service)
    try:
        await retry_on_outage(lambda: _check(service, settings, bus))
    finally:
        await bus.close()
    await main()


def _require_settings(service: str, settings: Settings) -> None:
    """Before waiting for any server."""
    settings.required("nats_url")
    if service == "lobby":
        from kahvehane_lobby.accounts.addresses import address_key

        address_key(settings)
    if service in WITH_A_DATABASE:
        settings.required("database_url")
    if service in KEY_FILES:
        setting, _ = KEY_FILES[service]
        settings.required(setting)


async def _check(service: str, settings: Settings, bus: Bus) -> None:
    if bus.connection.is_closed:
        raise ConnectionAbortedError(f"NATS closed the connection: {bus.last_error}")
    if service in WITH_A_DATABASE:
        refuse(await _database_problems(service, settings, bus))
    if not await identity_in_streams(bus):
        raise Unavailable("the streams have no site id yet; run: kahvehane provision")
    if service in KEY_FILES:
        file = key_files(settings)[service]
        refuse(await key_problems(bus, file))
        await note_keys(bus, file)


async def _database_problems(service: str, settings: Settings, bus: Bus) -> list[Problem]:
    from kahvehane_ops.parts import in_database

    async with in_database.connected(settings.database_url) as connection:
        streams = await identity_in_streams(bus)
        saved = await in_database.identity_in_database(connection)
        streams = streams or await identity_in_streams(bus)  # the site may have been made between the reads
        if not (streams or (saved and saved.state == "ready")):
            raise Unavailable("the site has not been made or restored yet; run: kahvehane provision")
        saved = saved or await in_database.identity_in_database(connection)
        problems = await in_database.identity_problems(connection, streams, saved)
        if problems or not saved:
            return problems
        positions = [each for each in await in_database.saved_positions(connection) if each.reader == service]
        indexed = await connection.rows("SELECT 1 FROM archive.files LIMIT 1")
        if service == "projections" and indexed and settings.archive_url:
            from kahvehane_ops.parts.in_archive import archive_state

            with suppress(Unavailable):  # people can play without it
                problems += (await archive_state(settings.archive_url, connection)).problems(saved.id)
    names = await stream_names(bus)
    if missing := saved.ends.keys() - {*names, *map(stream_of, shards_among(names))}:
        return [behind(min(missing), None, service, 0)]
    for _, stream, sequence in positions:
        if sequence > (end := await _end_of(bus, stream)):
            problems.append(behind(stream, end, service, sequence))
    return problems


async def _end_of(bus: Bus, stream: str) -> int:
    if stream == RESULT_STREAM:  # it can be empty, and go on where the archive ends
        return await ResultLog(bus).length()
    last = await read_last(bus, stream, ">")
    return last.seq if last else 0
