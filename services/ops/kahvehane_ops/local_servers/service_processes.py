"""The processes in which `up` runs the services."""

import os
import sys
from collections.abc import Mapping

from kahvehane.config import installed
from kahvehane.config.settings import Settings, variable
from kahvehane_ops.local_servers.folder import KEY_FILES, DataFolder
from kahvehane_ops.local_servers.supervisor import ChildProcess, replica_name

Layout = Mapping[str, list[str]]
"""The services of each process, by the process's name."""


def layout_of(separate: bool) -> Layout:
    """A move passes through `play` alone, so no work of another service can hold it up."""
    services = installed.service_names()
    if separate:
        return {service: [service] for service in services}
    play = [each for each in services if each in ("gateway", "dice") or installed.games_refereed_by(each)]
    return {"play": play, "community": [each for each in services if each not in play]}


def secrets_for(service: str, settings: Settings, folder: DataFolder) -> dict[str, str]:
    """The settings that name a service's keys. Only its own process gets them."""
    if service == "lobby" and not settings.address_key:
        return {"address_key_file": str(folder.secret_file("address-key"))}
    if service in KEY_FILES:
        setting, _ = KEY_FILES[service]
        return {setting: getattr(settings, setting)}
    return {}


def serving(name: str, replica: int, services: list[str], settings: Mapping[str, str]) -> ChildProcess:
    return ChildProcess(
        replica_name(name, replica),
        [sys.executable, sys.argv[0], "serve", *services],
        os.environ | {variable(key): value for key, value in settings.items()},
        pid_files=tuple(replica_name(service, replica) for service in services),
    )
