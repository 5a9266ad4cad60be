"""The command line of the light installation."""

import click

from kahvehane_cli.commands.verify import verify


@click.group(commands=[verify], context_settings={"help_option_names": ["-h", "--help"]})
def main() -> None:
    """Verify Kahvehane's records. The other commands need the whole of Kahvehane."""
