"""What the doctor calls a problem."""

import pytest

from kahvehane_ops.backups.last_backup import LastBackup
from kahvehane_ops.server import findings
from kahvehane_ops.server.findings import GIGABYTE, HOUR

DAY = 86_400


@pytest.mark.parametrize(
    ("judge", "well", "ill", "advice"),
    [
        (findings.about_services, ([], 10, "logs"), (["dice"], 10, "logs"), "logs"),
        (findings.about_disk, (3 * GIGABYTE, 25 * GIGABYTE), (2 * GIGABYTE, 25 * GIGABYTE), "enlarge"),
        (findings.about_certificate, ("a", 0, 90 * DAY, 65 * DAY), ("a", 0, 90 * DAY, 80 * DAY), "renewed"),
        (findings.about_keys, ([], [], True), ([], ["0a1b2c3d"], True), "from a backup"),
        (findings.about_keys, ([], [], True), (["dice-keys"], [], True), "chmod"),
        (findings.about_keys, ([], [], True), ([], [], False), "Restart"),
        (
            findings.about_backup,
            (LastBackup(0, True), 25 * HOUR),
            (LastBackup(0, True), 49 * HOUR),
            "journalctl",
        ),
        (findings.about_backup, (LastBackup(0, False), 0), (None, 0), "nightly-backup"),
        (findings.about_consumers, ({"clock": 90}, {}), ({"clock": 9, "notify": 5000}, {}), "notify's log"),
        (
            findings.about_consumers,
            ({"clock": 1}, {"clock": 0}),
            ({"clock": 1}, {"clock": 1}),
            "names the commit",
        ),
        (findings.about_clock, (True, 50, None), (False, 0, True), "outage"),
        (findings.about_clock, (True, 50, True), (True, -60_000, True), "set-ntp"),
        (findings.about_clock, (True, 0, True), (True, 0, False), "set-ntp"),
        (findings.about_versions, ("2", "2", [], (2, 11, 0), 15), ("2", "1", [], (2, 11, 0), 15), "restart"),
        (
            findings.about_versions,
            ("2", "2", [], (2, 11, 0), 15),
            ("2", "2", ["lobby"], (2, 11, 0), 15),
            "restart",
        ),
    ],
)
def test_a_problem_comes_with_what_to_do(judge, well, ill, advice):
    assert judge(*well).advice is None
    assert advice in judge(*ill).advice
