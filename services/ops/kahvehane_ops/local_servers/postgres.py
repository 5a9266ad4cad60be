"""A private PostgreSQL: on loopback, under the data folder, with a generated password."""

import os
import pwd
import secrets
import shutil
from pathlib import Path
from typing import Any

from click import ClickException

from kahvehane_ops.local_servers.folder import DataFolder, sync_folder, write_private
from kahvehane_ops.local_servers.ports import free_port
from kahvehane_ops.local_servers.programs import POSTGRES, provide
from kahvehane_ops.local_servers.supervisor import ChildProcess, Supervisor, ended

USER = "kahvehane"


async def start_postgres(folder: DataFolder, supervisor: Supervisor) -> str:
    """Returns its URL."""
    home = folder.path / "postgres"
    home.mkdir(mode=0o700, exist_ok=True)
    made_by = home / "data/PG_VERSION"
    program = provide(POSTGRES, major=int(made_by.read_text()) if made_by.exists() else None)
    port = free_port()
    password_file = folder.path / "secrets/postgres-password"
    is_password_lost = made_by.exists() and not password_file.exists()
    password = secrets.token_hex(32) if is_password_lost else folder.secret(password_file.name)
    environment = {"PATH": os.defpath, "LC_ALL": "C", **program.environment}
    user, descriptors, seen_as = _owner(home)

    def child(name: str, *arguments: str) -> ChildProcess:
        return ChildProcess(
            name, [str(program.path.with_name(name)), *arguments], environment, user, descriptors
        )

    if not made_by.exists():
        # Made under another name first, so that an interrupted start leaves no half-made database.
        shutil.rmtree(home / "new", ignore_errors=True)
        write_private(home / "password", password.encode())
        if user:
            os.chown(home / "password", user["user"], user["group"])
        options = [
            f"--username={USER}",
            f"--pwfile={seen_as}/password",
            "--auth=scram-sha-256",
            "--encoding=UTF8",
        ]
        if await ended(supervisor.start(child("initdb", "-D", f"{seen_as}/new", *options))):
            raise ClickException(f"PostgreSQL could not make its database; see {folder.log('initdb')}")
        (home / "password").unlink()
        folder.pid_file("initdb").unlink()
        (home / "new").rename(home / "data")
        sync_folder(home)
    # We hold the folder's lock, so this is left over, and the process id in it may be anybody's by now.
    (home / "data/postmaster.pid").unlink(missing_ok=True)
    if is_password_lost:
        alone = child("postgres", "--single", "-D", f"{seen_as}/data", "-c", "exit_on_error=on", "postgres")
        if await ended(supervisor.start(alone, f"ALTER USER {USER} PASSWORD '{password}'\n".encode())):
            raise ClickException(
                f"PostgreSQL's lost password could not be reset; see {folder.log('postgres')}"
            )
        password_file.parent.mkdir(mode=0o700, exist_ok=True)
        write_private(password_file, f"{password}\n".encode())
    settings = ["listen_addresses=127.0.0.1", f"port={port}", "unix_socket_directories=", "jit=off"]
    supervisor.supervise(child("postgres", "-D", f"{seen_as}/data", *(f"--{each}" for each in settings)))
    return f"postgresql://{USER}:{password}@127.0.0.1:{port}/postgres"


def _owner(home: Path) -> tuple[dict[str, Any], tuple[int, ...], Path]:
    """Who runs PostgreSQL, the descriptors that it inherits, and its folder as it must spell it."""
    if os.geteuid() != 0:
        return {}, (), home
    # It refuses to run as root. Another user may be unable to walk to the folder, so it gets it open.
    account = pwd.getpwnam("nobody")
    os.chown(home, account.pw_uid, account.pw_gid)
    descriptor = os.open(home, os.O_RDONLY | os.O_DIRECTORY)
    user = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
    return user, (descriptor,), Path(f"/proc/self/fd/{descriptor}")
