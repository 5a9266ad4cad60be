"""Which nats-server is chosen, and when another is fetched. Scripts stand in for the programs."""

import pytest
from click import ClickException

from kahvehane_ops.local_servers.programs import NATS, provide

OLD = "echo v2.10.27"
CURRENT = "echo v2.99.0"
WANTED = NATS._replace(name="test-server", oldest=(2, 99))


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


def version_provided(debian=None, makers=None):
    return provide(WANTED._replace(unpack=giving(debian), download=giving(makers))).version[:2]


def test_a_fetched_server_that_is_too_old_is_replaced(fetched):
    giving(OLD)(fetched)

    assert version_provided(CURRENT) == (2, 99)
    assert list(fetched.parent.iterdir()) == [fetched]


@pytest.mark.parametrize("offered", [None, "exit 127", "echo v2.10.7"], ids=["none", "does not run", "older"])
def test_if_no_better_server_can_be_had_the_need_is_named_and_the_fetched_one_stays(fetched, offered):
    giving(OLD)(fetched)

    with pytest.raises(ClickException, match=r"2\.99 or later is needed"):
        version_provided(offered, offered)

    assert OLD in (fetched / "usr/sbin" / WANTED.name).read_text()


def test_a_machine_on_which_debians_server_does_not_run_gets_the_makers(fetched):
    assert version_provided("exit 127", CURRENT) == (2, 99)


def test_an_installed_server_is_used_unless_it_is_too_old(fetched, tmp_path):
    write(tmp_path / "bin" / WANTED.name, OLD)
    assert version_provided(CURRENT) == (2, 99)

    write(tmp_path / "bin" / WANTED.name, "echo v3.1.0")
    assert version_provided(CURRENT) == (3, 1)
