"""Choosing among the copies in a store. Pure."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime, timedelta

from click import ClickException
from msgspec import Struct, field

_A_RUN_TAKES = 10
_CLOCKS_DIFFER_BY = timedelta(minutes=5)


class Copy(Struct, frozen=True):
    """A restic snapshot."""

    id: str
    time: datetime
    site: str = field(name="hostname")
    signing_keys: list[str] = field(name="tags", default_factory=list)
    """Their fingerprints. A restored site has a new id, and these show which site it comes from."""


def when(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def choose(copies: Sequence[Copy], at: datetime | None, site: str | None, now: datetime) -> Copy:
    """The last one before `at`. `copies` has the oldest first, here and below."""
    if not copies:
        raise ClickException("the store holds no copy yet")
    if site and not any(each.site == site for each in copies):
        raise ClickException(f"no copy is of the site {site}. There are: {_describe(copies)}.")
    copies = [each for each in copies if site in (None, each.site)]
    if not at and copies[-1].time > now + _CLOCKS_DIFFER_BY:
        raise ClickException(
            f"a copy is dated {when(copies[-1].time)}, which has not come yet. If this machine's clock is "
            "right, the sender's was wrong for a while: give --at the present time."
        )
    if at and at < copies[0].time:
        raise ClickException(f"no copy is from before {when(at)}: the oldest is of {when(copies[0].time)}")
    earlier = [each for each in copies if not at or each.time <= at]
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


def with_latest_erasures(copies: Sequence[Copy], now: datetime) -> list[Copy]:
    """Each site's newest, and also its newest that is not dated in the future by a wrong clock."""
    wanted = [*newest_of_each(copies), *newest_of_each([each for each in copies if each.time <= now])]
    return [each for each in copies if each in wanted]


def are_anothers(copies: Sequence[Copy], site: str, signing_keys: Collection[str]) -> bool:
    """Whether they are neither this site's, nor of a site that it was restored from."""
    return bool(copies) and not any(
        each.site == site or set(each.signing_keys) & set(signing_keys) for each in copies
    )


def first_copy_due(copies: Sequence[Copy], site: str, every_seconds: float) -> datetime | None:
    """A restored site waits until the site before it has missed two runs, so that a trial sends nothing."""
    if not copies or any(each.site == site for each in copies):
        return None
    return copies[-1].time + timedelta(seconds=2 * every_seconds + _A_RUN_TAKES)


def other_sender(copies: Sequence[Copy], site: str) -> str | None:
    """A site that has sent a copy since this one's last, such as a lost machine that has come back."""
    has_sent = any(each.site == site for each in copies)
    return copies[-1].site if has_sent and copies[-1].site != site else None
