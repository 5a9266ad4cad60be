"""What the archive holds of the site's identity, and whether it has the files that the index names."""

from contextlib import suppress
from typing import NamedTuple

from kahvehane_archive.files import DamagedFile
from kahvehane_archive.store import Store
from kahvehane_ops.local_servers.folder import SITE_ID
from kahvehane_ops.parts.in_database import SiteConnection
from kahvehane_ops.parts.problems import Problem, foreign, lost

_MOST_BYTES = 1 << 20


class ArchiveState(NamedTuple):
    url: str
    sites: list[str]
    """Files never change, so a site that is restored may share a store with the one that it comes from."""
    stored: set[str]
    indexed: set[str]

    @property
    def missing(self) -> set[str]:
        return self.indexed - self.stored

    def problems(self, site: str | None) -> list[Problem]:
        """A few missing files are `audit`'s matter, and cost only their own tables."""
        if self.sites and site not in self.sites:
            return [foreign_archive(self.url)]
        if self.indexed and self.missing == self.indexed:
            found = f"the archive at {self.url} is missing or empty: it has none of the site's files"
            return [lost("archive", found)]
        return []


def foreign_archive(url: str) -> Problem:
    return foreign(f"the archive at {url} is another site's")


async def archive_state(url: str, connection: SiteConnection) -> ArchiveState:
    store = Store(url)
    # First, since a file is stored before it is indexed.
    indexed = set(await connection.column("SELECT name FROM archive.files"))
    stored: set[str] = set()
    with suppress(DamagedFile):
        stored = set(await store.names())
    return ArchiveState(url, await sites_of(store), stored, indexed)


async def sites_of(store: Store) -> list[str]:
    with suppress(DamagedFile):
        return (await store.read_part(SITE_ID, 0, _MOST_BYTES)).decode(errors="replace").split()
    return []


async def mark_archive(store: Store, site: str) -> None:
    if site not in (sites := await sites_of(store)):
        await store.write(SITE_ID, "".join(f"{each}\n" for each in (*sites, site)).encode())
