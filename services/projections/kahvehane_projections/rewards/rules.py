"""What a result is worth to each player. Pure: the same results in the same order give the same figures."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from statistics import fmean
from zoneinfo import ZoneInfo

from kahvehane.contracts.rewards import Rewards, Share, Standing, Why
from kahvehane.log.results import Result
from kahvehane.table.ids import TableId
from kahvehane.table.placings import placings

NEW_FOR_MATCHES = 20
K_WHEN_NEW = 40
K_AFTERWARDS = 20


def day_of(at: int, timezone: str) -> date:
    return datetime.fromtimestamp(at // 1000, ZoneInfo(timezone)).date()


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def pool_of(result: Result) -> str:
    return result.setup.rating_pool or TableId.parse(result.table).game


def why_unrated(result: Result) -> Why | None:
    if not result.outcome.ranks:
        return "unplayed"
    if any(seat.computer or seat.bot for seat in result.seats):
        return "computer"
    if result.restored:
        return "restored"
    if result.setup.friendly:
        return "friendly"
    return None if all(seat.registered for seat in result.seats) else "guest"


def daily_limit_key(result: Result) -> str | None:
    """Results with the same key share one daily limit."""
    if why_unrated(result):
        return None
    return " ".join(
        [str(day_of(result.ended_at, result.terms.timezone)), *sorted(seat.player for seat in result.seats)]
    )


def rewards_of(result: Result, standings: Sequence[Standing], earlier_today: int) -> Rewards:
    """`standings` go by seat. `earlier_today` counts the results with the same `daily_limit_key`."""
    outcome = result.outcome
    terms = result.terms
    why = why_unrated(result) or ("daily_limit" if earlier_today >= terms.daily_matches else None)
    if not outcome.ranks:
        return Rewards(why, [])
    drawn = len(set(outcome.ranks)) == 1
    placed = placings(outcome, [seat.absent for seat in result.seats], result.setup.teams)
    ranks = [each.rank for each in placed]
    counts = why is None
    if counts and drawn:
        why = "draw"
    elif counts and outcome.reason == "resigned" and result.turns <= terms.early_turns:
        why = "early_resignation"
    shares = []
    for n, seat in enumerate(result.seats):
        won = placed[n].verdict == "won"
        change = elo_change(standings, ranks, n, result.setup.teams) if counts and not drawn else 0
        saw_it_out = outcome.reason == "played" and not seat.absent
        earned = terms.win if won else terms.finish if saw_it_out else 0
        rating = standings[n].rating + change if counts else None
        shares.append(
            Share(seat.player, ranks[n], won, rating, change, earned if why in (None, "draw") else 0)
        )
    return Rewards(why, shares)


def elo_change(
    standings: Sequence[Standing], ranks: Sequence[int], seat: int, teams: Sequence[int] = ()
) -> int:
    """The mean of a match against each opponent. A team plays at the mean of its ratings."""
    teams = teams or range(len(standings))
    ratings = [
        fmean(each.rating for each, its_team in zip(standings, teams, strict=True) if its_team == team)
        for team in teams
    ]
    opponents = [other for other, team in enumerate(teams) if team != teams[seat]]
    surprise = 0.0
    for other in opponents:
        score = 0.5 if ranks[seat] == ranks[other] else float(ranks[seat] < ranks[other])
        surprise += score - 1 / (1 + 10 ** ((ratings[other] - ratings[seat]) / 400))
    own = standings[seat]
    k = K_WHEN_NEW if own.wins + own.losses < NEW_FOR_MATCHES else K_AFTERWARDS
    return round(k * surprise / len(opponents))


def apply_share(standing: Standing, share: Share, feats: int, times: int = 1) -> Standing:
    """With `times` -1, the share is taken back."""
    return Standing(
        rating=standing.rating + times * share.change,
        wins=standing.wins + times * share.won,
        losses=standing.losses + times * (share.rank > 1),
        feats=standing.feats + times * feats,
        cekirdek=standing.cekirdek + times * share.cekirdek,
    )
