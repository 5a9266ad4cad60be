"""One run: bring the mirror up to date, send it, and once a day delete what has expired."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

from click import ClickException
from msgspec.structs import replace

from kahvehane.log.playtime import wall_time
from kahvehane_ops.archive_access import archive_of
from kahvehane_ops.backups.contents import save_site
from kahvehane_ops.backups.saving import require_whole_site
from kahvehane_ops.instance import Instance, folder_in_use, instance_at
from kahvehane_ops.local_servers.folder import command_lock
from kahvehane_ops.offsite.copies import Copy, are_anothers, first_copy_due, other_sender, when
from kahvehane_ops.offsite.mirror import Mirror
from kahvehane_ops.offsite.restic import Repository, ResticFailed, Summary
from kahvehane_ops.offsite.settings import OffsiteSettings
from kahvehane_ops.offsite.status import Status, read_status, write_status
from kahvehane_ops.parts.in_database import connected, has_lobby
from kahvehane_ops.parts.keys import key_files

_FORCE = "`kahvehane offsite-backup --force`"
_HOUR = 3_600_000
_CHECK_EVERY = 24 * _HOUR


async def send_copy(settings: OffsiteSettings, data: Path, folder: Path, force: bool) -> Summary:
    """`folder` is for the mirror, restic's cache and the note of how it went.

    `force` makes a store again that is gone, and does not wait for an earlier site to fall silent.
    """
    async with command_lock(folder) as lock:
        status = read_status(folder, settings.url)
        try:
            repository = Repository(settings, _emptied_of_temporary_files(folder / "restic"), lock)
            copies = await _open_store(repository, may_create=force or not status.sent_at)
            async with instance_at(data) as instance:
                site = await _whole_site(instance, data)
                signing_keys = key_files(instance.settings)["projections"].fingerprints()
                _require_own_store(settings, copies, site, signing_keys, force)
                made_at, files = await _update_mirror(instance, site, folder / "mirror")
            summary = await repository.send(folder / "mirror", files, site, signing_keys)
        except Exception as fault:
            write_status(folder, replace(status, failure=str(fault) or repr(fault)))
            raise
        status = replace(status, sent_at=made_at, failure="", other_sender=other_sender(copies, site))
        write_status(folder, status)
        if not 0 <= wall_time() - status.checked_at < (_HOUR if status.check_failure else _CHECK_EVERY):
            await _expire_and_check(repository, folder, status)
    return summary


def _emptied_of_temporary_files(work: Path) -> Path:
    """A restic that is killed leaves them."""
    work.mkdir(exist_ok=True)
    for each in work.glob("restic-check-cache-*"):
        shutil.rmtree(each)
    return work


async def _open_store(repository: Repository, may_create: bool) -> list[Copy]:
    try:
        return await repository.copies()
    except ResticFailed as failure:
        if not failure.found_no_repository:
            raise
        if not may_create:
            raise ClickException(
                f"{failure.message}. This site has sent copies there, so check that the store is mounted or "
                f"can be reached. If they are gone for good, {_FORCE} begins again."
            ) from None
    await repository.create()
    return []


def _require_own_store(
    settings: OffsiteSettings, copies: list[Copy], site: str, signing_keys: set[str], force: bool
) -> None:
    if are_anothers(copies, site, signing_keys):
        raise ClickException(
            f"the store at {settings.url} holds another site's copies. To bring that site back, use "
            "`kahvehane restore --from`; to keep this one, give it another backup_url."
        )
    due = first_copy_due(copies, site, settings.backup_every_seconds)
    if due and datetime.now(UTC) < due and not force:
        raise ClickException(
            f"the site that this one was restored from sent a copy at {when(copies[-1].time)}, and may "
            f"still run. If it sends no more, this one takes over at {when(due)}, or at once with {_FORCE}. "
            "If this one is a trial, start it without backup_url."
        )


async def _update_mirror(instance: Instance, site: str, folder: Path) -> tuple[int, int]:
    """Returns the time of the copy, and how many files it has."""
    mirror = Mirror(folder, site)
    async with archive_of(instance.settings) as archive:
        manifest = await save_site(mirror, instance, site, archive)
    return manifest.made_at, mirror.finish(manifest)


async def _whole_site(instance: Instance, data: Path) -> str:
    """The archive's store is not listed, since that costs more as it grows. A new file has a checksum."""
    settings, bus = instance
    site = await require_whole_site(Instance(replace(settings, archive_url=""), bus), folder_in_use(data))
    async with connected(settings.database_url) as connection:
        if not (site and await has_lobby(connection)):
            raise ClickException("this version's services have not run yet; start the site first")
    return site


async def _expire_and_check(repository: Repository, folder: Path, status: Status) -> None:
    """Nothing is deleted from a store that is damaged."""
    status = replace(status, checked_at=wall_time(), check_failure="")
    try:
        await repository.check()
        await repository.delete_expired()
    except ClickException as fault:
        write_status(folder, replace(status, check_failure=fault.message))
        raise ClickException(f"the copy was sent, but then {fault.message}") from None
    write_status(folder, status)
