import os

import click
import pytest

from kahvehane_cli.main import main
from tests.support.site import kahvehane


def every(command):
    yield command
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from every(command.get_command(None, name))


def test_every_command_and_option_says_what_it_is_for():
    options = [
        (each, option) for each in every(main) for option in each.params if isinstance(option, click.Option)
    ]

    assert len(options) > 30
    assert [each.name for each in every(main) if not each.help] == []
    assert [(each.name, option.name) for each, option in options if not option.help] == []


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ("--colour", "--colour"),
        ("bakup", "backup"),
        ("play", "No such command"),
        ("up --port 0", "--port"),
        ("up --set sync_interval=2m", "such as 120s"),
        ("serve", "gateway"),
        ("serve gateway", "KAHVEHANE_NATS_URL"),
        ("load --url nonsense", "nonsense"),
        ("load --seconds nan", "--seconds"),
        ("verify", "FILE"),
        ("replay nothing.json", "nothing.json"),
        ("audit --since yesterday", "--since"),
        ("backup out.zip", "--data"),
        ("backup no/such/out.zip", "no folder no/such"),
        ("replay 0-okey-live-aaaaaaaaaaaaaaaaaaaa --url localhost", "http://"),
        ("restore nothing.zip", "nothing.zip"),
        ("annul x --reason y", "no table"),
        ("moderate ban x --days nan", "--days"),
        ("tavla choose --level usta", "hard"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(tmp_path, mistake, cause):
    done = kahvehane(*mistake.split(), text=True, cwd=tmp_path)

    [line] = done.stderr.splitlines()
    assert (bool(done.returncode), cause in line) == (True, True), line


def test_the_list_of_commands_imports_none_of_them():
    done = kahvehane("--help", text=True, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})

    assert ("nightly-backup" in done.stdout, "kahvehane_cli.main" in done.stderr) == (True, True)
    assert "kahvehane_ops" not in done.stderr
