"""What `kahvehane doctor` makes of each measurement. Pure."""

from collections.abc import Collection, Mapping
from datetime import timedelta

from msgspec import Struct

from kahvehane_ops.backups.last_backup import LastBackup
from kahvehane_ops.offsite.status import Status
from kahvehane_ops.parts.problems import Problem

GIGABYTE = 10**9
HOUR = 3_600_000
MAX_BACKUP_AGE = 36 * HOUR
MAX_LAG = 1000
MAX_CLOCK_DIFFERENCE = 2000
ABOUT_A_HOLD = (
    "That backup is held, and never deleted. Restore it, or if the loss is expected, delete its .hold file."
)


class Finding(Struct, frozen=True):
    check: str
    found: str
    advice: str | None = None
    """What to do, if it is a problem."""


class WebhookState(Struct, frozen=True):
    failures: int
    """In a row."""
    seconds: float
    """Since the first of them."""
    cause: str | None


def about_services(silent: Collection[str], count: int, logs: str) -> Finding:
    if not silent:
        return Finding("services", f"all {count} answer")
    return Finding(
        "services", f"no answer from {', '.join(silent)}", f"Read the last lines of each in {logs}."
    )


def about_disk(free: int, total: int) -> Finding:
    found = f"{free / GIGABYTE:.1f} GB free of {total / GIGABYTE:.1f}"
    if free >= max(GIGABYTE, min(total // 10, 20 * GIGABYTE)):
        return Finding("disk", found)
    advice = "Move old backups away, or enlarge the disk. On a full disk, moves are refused."
    return Finding("disk", found, advice)


def about_certificate(host: str, issued_at: float, expires_at: float, now: float) -> Finding:
    """Caddy renews a certificate when a third of its life is left."""
    found = f"valid for {host}, for {(expires_at - now) / 86_400:.1f} more days"
    if expires_at - now >= (expires_at - issued_at) / 6:
        return Finding("certificate", found)
    advice = (
        "It should have been renewed. See `journalctl -u caddy`, and check that ports 80 and 443 are open."
    )
    return Finding("certificate", found, advice)


def about_keys(
    exposed: Collection[str], missing_dice_keys: Collection[str], is_signing_key_in_use: bool
) -> Finding:
    if missing_dice_keys:
        found = f"tables in play need the dice key {', '.join(sorted(missing_dice_keys))}"
        return Finding(
            "keys", found, "Put its line back at the top of dice-keys, from a backup, and restart."
        )
    if exposed:
        found = f"other users can read {', '.join(exposed)}"
        return Finding("keys", found, "Run `chmod 600` on it. If somebody may have read it, add a new key.")
    if not is_signing_key_in_use:
        return Finding("keys", "signing-keys has changed since the site started", "Restart the site.")
    return Finding("keys", "the dice and signing keys are whole, private and in use")


def about_backup(last: LastBackup | None, now: int) -> Finding:
    advice = "Run `kahvehane nightly-backup FOLDER` every night."
    if not last:
        return Finding("backup", "none has been taken", advice)
    age = now - last.made_at
    found = (
        f"{age / HOUR:.1f} hours old, and {'restored to check it' if last.was_restored else 'never restored'}"
    )
    if age <= MAX_BACKUP_AGE:
        return Finding("backup", found)
    return Finding(
        "backup", found, f"{advice} Under systemd, `journalctl -u kahvehane-backup` says why it failed."
    )


def about_outside_copy(status: Status, every_seconds: float, is_on_the_same_disk: bool, now: int) -> Finding:
    if not status.url:
        advice = "If this machine is lost, so is the site. Set backup_url and backup_key_file."
        return Finding("offsite", "no copy is sent off this machine", advice)
    if is_on_the_same_disk:
        advice = "Name an S3 store or another machine's folder, or mount the disk that belongs there."
        return Finding("offsite", f"{status.url} is on the disk that holds the site", advice)
    found = f"no copy has reached {status.url} yet"
    if status.sent_at:
        age = timedelta(seconds=max(0, now - status.sent_at) // 1000)
        found = f"the last copy at {status.url} is {age} old"
    if status.is_well(every_seconds, now):
        return Finding("offsite", found)
    if status.failure:
        return Finding("offsite", found, f"The last run failed: {status.failure}")
    if status.check_failure:
        advice = "If the store has lost data, begin a new one: change backup_url, and restart the site."
        return Finding("offsite", f"{found}, but {status.check_failure}", advice)
    if status.other_sender:
        advice = "Stop the one that is not the real site, or give it another backup_url."
        return Finding("offsite", f"{found}, but the site {status.other_sender} sends there too", advice)
    return Finding("offsite", found, "Run this again in a minute. If it stays, read logs/offsite.log.")


def about_history(losses: Collection[str]) -> Finding:
    if losses:
        return Finding("history", "; ".join(losses), ABOUT_A_HOLD)
    return Finding("history", "no nightly backup has shown a loss")


def about_parts(problems: Collection[Problem], missing_files: Collection[str], site: str | None) -> Finding:
    if problems:
        advice = " ".join(each.advice for each in problems)
        return Finding("parts", "; ".join(each.found for each in problems), f"Stop the site. {advice}")
    if missing_files:
        found = f"the archive lacks {len(missing_files)} of its files, such as {min(missing_files)}"
        advice = "Put each back, from a copy or from archive/ in a backup. `kahvehane audit` names them all."
        return Finding("parts", found, advice)
    return Finding("parts", f"the streams, database, archive and keys are of the site {site}")


def about_consumers(behind: Mapping[str, int], retried: Mapping[str, int]) -> Finding:
    slowest = max(behind, key=behind.__getitem__)
    found = f"the slowest, {slowest}, is {behind[slowest]} commits behind"
    if behind[slowest] > MAX_LAG:
        advice = f"Run this again in a minute. If it has not fallen, read {slowest}'s log, and check the CPU."
        return Finding("consumers", found, advice)
    if failing := [name for name, count in retried.items() if count]:
        found = f"{', '.join(failing)} had to try a commit again"
        return Finding(
            "consumers", found, "Run this again in a minute. If it stays, its log names the commit."
        )
    return Finding("consumers", found)


def about_webhook(state: WebhookState) -> Finding:
    if not state.failures:
        return Finding("webhook", "its receiver is not failing")
    duration = timedelta(seconds=round(state.seconds))
    found = f"its receiver has been failing for {duration}; at try {state.failures}, {state.cause}"
    advice = "Check the receiver, webhook_url and webhook_secret. Results wait, and are sent when it answers."
    return Finding("webhook", found, advice)


def about_archive(back: Collection[str], unindexed: list[str]) -> Finding:
    if back:
        found = f"a crash of NATS has brought back {len(back)} archived tables"
        return Finding("archive", found, "The archiver's next run mends them, or run: kahvehane archive")
    if unindexed:
        found = f"{len(unindexed)} tables that have ended are neither archived nor whole in JetStream"
        advice = (
            "Run `kahvehane archive` and `kahvehane rebuild`. "
            f"If a table is still named, its file is lost: kahvehane archive --forget {unindexed[0]}"
        )
        return Finding("archive", found, advice)
    return Finding("archive", "JetStream holds nothing that has been archived")


def about_clock(is_running: bool, database_ahead: int, is_synchronised: bool | None) -> Finding:
    if not is_running:
        advice = "An outage is under way. The clock service's log names what does not answer."
        return Finding("clock", "the players' clocks are stopped", advice)
    advice = "Run `timedatectl set-ntp true`. Tournaments, boards and certificates go by the wall clock."
    if abs(database_ahead) > MAX_CLOCK_DIFFERENCE:
        return Finding(
            "clock", f"PostgreSQL's time differs from ours by {database_ahead / 1000:+.1f} s", advice
        )
    if is_synchronised is False:
        return Finding("clock", "this machine's time is not synchronised", advice)
    wall_clock = "is synchronised" if is_synchronised else "could not be checked (no systemd)"
    return Finding("clock", f"the players' clocks run; this machine's time {wall_clock}")


def about_versions(
    installed: str, running: str, unmigrated: Collection[str], nats: tuple[int, ...], postgres: int
) -> Finding:
    found = f"Kahvehane {installed}, nats-server {'.'.join(map(str, nats))}, PostgreSQL {postgres}"
    if installed != running or unmigrated:
        advice = "Another Kahvehane is installed than the one that runs. Back up, and restart the site."
        return Finding("versions", found, advice)
    return Finding("versions", found)
