"""The command line."""

import ast
import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import click
from click.exceptions import NoArgsIsHelpError

from kahvehane.plugins.cli import cli_parts

_FILES = {file.stem.replace("_", "-"): file for file in Path(__file__).parent.glob("commands/[a-z]*.py")}
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # with the usual 700, looking for garbage takes a fifth of a start


@contextmanager
def _in_one_line(context: click.Context) -> Iterator[None]:
    """A mistake gets no usage above it."""
    try:
        yield
    except NoArgsIsHelpError:
        raise
    except click.UsageError as mistake:
        said = " ".join(mistake.format_message().split())
        raise click.UsageError(f"{said} (see {(mistake.ctx or context).command_path} --help)") from None


class _MainGroup(click.Group):
    """The commands in `commands/`, and each game's. One is imported only if it is asked for."""

    def list_commands(self, context: click.Context) -> list[str]:
        return sorted([*_FILES, *_game_commands()])

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if file := _FILES.get(name):
            command: click.Command = getattr(import_module(f"kahvehane_cli.commands.{file.stem}"), file.stem)
            return command
        return _game_commands().get(name)

    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        """From the files' docstrings, since importing them all would load most of Kahvehane."""
        outlines = {
            name: click.Command(name, help=ast.get_docstring(ast.parse(file.read_bytes())))
            for name, file in _FILES.items()
        }
        click.Group(commands=outlines | _game_commands()).format_commands(context, formatter)

    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        with _in_one_line(context):
            return super().parse_args(context, arguments)

    def invoke(self, context: click.Context) -> object:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        with _in_one_line(context):
            return super().invoke(context)


def _game_commands() -> dict[str, click.Command]:
    return {name: part.commands for name, part in cli_parts().items() if part.commands}


@click.group(
    cls=_MainGroup,
    commands=[click.Command(name) for name in _FILES],  # only for click to suggest one after a typo
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="kahvehane")
def main() -> None:
    """Turkish tavla and okey online, with dice and tiles that anyone can verify."""
    atexit.register(gc.freeze)  # or Python would search every object for cycles as it exits
