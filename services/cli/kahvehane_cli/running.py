"""Running a command's work, and showing how far it is."""

import resource
import sys
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, TypeVar

import click
import uvloop
from click import ClickException

from kahvehane.config.settings import BadSetting
from kahvehane.refusal import Refused

T = TypeVar("T")
Work = Callable[..., Coroutine[Any, Any, int | None]]


def asynchronous(work: Work) -> Callable[..., None]:
    """Lets a command be a coroutine. What it returns is the exit status."""
    return wraps(work)(lambda **given: sys.exit(run(work(**given))))


def command(work: Work) -> click.Command:
    """A coroutine as a command, with its module's docstring as the help."""
    return click.command(help=sys.modules[work.__module__].__doc__)(asynchronous(work))


def run(work: Coroutine[None, None, T]) -> T:
    """What the user can put right ends in one line. A traceback means a fault of ours."""
    _allow_many_sockets()
    try:
        return uvloop.run(work)
    except (BadSetting, Refused, OSError) as error:
        raise ClickException(str(error)) from None


def _allow_many_sockets() -> None:
    """A shell's usual limit of 1,024 open files would be 500 tables."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = max(soft, 10_240) if hard == resource.RLIM_INFINITY else hard  # macOS says so, and grants less
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


@contextmanager
def progress_bar(label: str, length: int) -> Iterator[Callable[[int], None]]:
    """On standard error, and only if that is a terminal."""
    with click.progressbar(
        length=length, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as bar:
        yield bar.update
