"""Which nats-server is chosen, and when `setup` fetches another. Scripts stand in for the programs."""

import pytest
from click import ClickException

from kahvehane_cli.local_servers.programs import NATS, provide

OLD = "echo v2.10.27"
CURRENT = "echo v2.99.0"
WANTED = NATS._replace(name="test-server", current=(2, 99, 0))


@pytest.fixture
def fetched(tmp_path, monkeypatch):
    """The folder that the server is fetched into, on a machine that has apt."""
    write(tmp_path / "bin/apt-get", "exit 1")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("KAHVEHANE_PROGRAMS", str(tmp_path / "programs"))
    return tmp_path / "programs" / WANTED.name


def write(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def giving(script):
    def fetch(target):
        if script is None:
            raise ClickException("it cannot be reached")
        write(target / "usr/sbin" / WANTED.name, script)

    return fetch


def version_provided(newest_debian=None, makers=None, stable_debian=None, update=False):
    wanted = WANTED._replace(
        unpack_current=giving(newest_debian), download=giving(makers), unpack=giving(stable_debian)
    )
    return provide(wanted, update=update).version[:2]


def test_setup_replaces_a_fetched_server_that_is_out_of_date_and_a_start_does_not(fetched):
    giving(OLD)(fetched)

    assert version_provided(CURRENT) == (2, 10)
    assert version_provided(CURRENT, update=True) == (2, 99)
    assert list(fetched.parent.iterdir()) == [fetched]


@pytest.mark.parametrize("offered", [None, "exit 127", "echo v2.10.7"], ids=["none", "does not run", "older"])
def test_a_fetched_server_stays_if_no_better_one_can_be_had(fetched, offered):
    giving(OLD)(fetched)

    version_provided(offered, offered, offered, update=True)

    assert OLD in (fetched / "usr/sbin" / WANTED.name).read_text()


def test_a_machine_with_no_server_gets_a_current_one_before_debians_stable_one(fetched):
    assert version_provided("exit 127", CURRENT, OLD) == (2, 99)


def test_a_machine_that_can_get_no_current_server_gets_debians_stable_one(fetched):
    assert version_provided(stable_debian=OLD) == (2, 10)


def test_a_current_server_is_preferred_to_an_installed_one_unless_the_operator_chose_that(
    fetched, tmp_path, monkeypatch
):
    write(tmp_path / "bin" / WANTED.name, OLD)

    assert version_provided(CURRENT, update=True) == version_provided() == (2, 99)

    monkeypatch.setenv("KAHVEHANE_SERVER_PATH", str(tmp_path / "bin"))
    assert version_provided(CURRENT, update=True) == (2, 10)
