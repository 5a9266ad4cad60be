"""Choosing among the copies in a store. Pure."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime

from click import ClickException
from msgspec import Struct, field


class Copy(Struct, frozen=True):
    """A restic snapshot."""

    id: str
    time: datetime
    site: str = field(name="hostname")
    signing_keys: list[str] = field(name="tags", default_factory=list)
    """Their fingerprints. A restored site has a new id, and these show which site it comes from."""


def when(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def choose(copies: Sequence[Copy], at: datetime | None, site: str | None) -> Copy:
    """The last one before `at`. `copies` has the oldest first, here and below."""
    if not copies:
        raise ClickException("the store holds no copy yet")
    if site and not any(each.site == site for each in copies):
        raise ClickException(f"no copy is of the site {site}. There are: {_describe(copies)}.")
    copies = [each for each in copies if site in (None, each.site)]
    earlier = [each for each in copies if not at or each.time <= at]
    if not earlier:
        raise ClickException(f"no copy is that old: the oldest is of {when(copies[0].time)}")
    chosen = earlier[-1]
    began = next(each.time for each in earlier if each.site == chosen.site)
    if any(each.site != chosen.site and each.time > began for each in earlier):
        raise ClickException(
            f"several sites have sent copies in turn: {_describe(earlier)}. Choose one with --site."
        )
    return chosen


def _describe(copies: Sequence[Copy]) -> str:
    first = {each.site: each.time for each in reversed(copies)}
    return "; ".join(
        f"{last.site} from {when(first[last.site])} to {when(last.time)}" for last in newest_of_each(copies)
    )


def newest_of_each(copies: Sequence[Copy]) -> list[Copy]:
    """One for each site."""
    return list({each.site: each for each in copies}.values())


def are_anothers(copies: Sequence[Copy], site: str, signing_keys: Collection[str]) -> bool:
    """Whether they are neither this site's, nor of a site that it was restored from."""
    return bool(copies) and not any(
        each.site == site or set(each.signing_keys) & set(signing_keys) for each in copies
    )


def other_sender(copies: Sequence[Copy], site: str) -> str | None:
    """A site that has sent a copy since this one's last, such as a trial restore that was left running."""
    has_sent = any(each.site == site for each in copies)
    return copies[-1].site if has_sent and copies[-1].site != site else None
