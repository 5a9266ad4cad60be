"""Private NATS servers: one, or a cluster, on loopback and under the data folder."""

import hmac
import os
from typing import Any, NamedTuple

from click import ClickException
from msgspec import json

from kahvehane_ops.local_servers.folder import DataFolder, write_private
from kahvehane_ops.local_servers.nats_users import ADMIN, users
from kahvehane_ops.local_servers.nats_watchdog import restart_stuck_nodes
from kahvehane_ops.local_servers.ports import free_port
from kahvehane_ops.local_servers.programs import NATS, provide
from kahvehane_ops.local_servers.supervisor import ChildProcess, Supervisor, replica_name

NO_STORE_LIMIT = 2**50
"""Without a limit of its own, the server takes three quarters of what is free as it starts."""


class Cluster(NamedTuple):
    secret: str
    ports: list[int]

    def password_of(self, user: str) -> str:
        return hmac.new(self.secret.encode(), user.encode(), "sha256").hexdigest()

    def url_for(self, user: str = ADMIN) -> str:
        return ",".join(f"nats://{user}:{self.password_of(user)}@127.0.0.1:{port}" for port in self.ports)


def start_nats(
    folder: DataFolder, supervisor: Supervisor, sync_interval: str, nodes: int | None = None
) -> Cluster:
    made_with = DataFolder.nats_nodes(folder.path)
    nodes = nodes or made_with or 1
    if made_with not in (None, nodes):
        raise ClickException(
            f"{folder.path} was made with --nats-nodes {made_with}; to change that, back it up and restore it"
        )
    program = provide(NATS)
    names = [replica_name("nats", n) for n in range(nodes)]
    route_ports = [free_port() for _ in range(nodes)]
    cluster = Cluster(folder.secret("nats-password"), [free_port() for _ in names])
    monitors = {name: f"127.0.0.1:{free_port()}" for name in names}
    route_user = {"user": "route", "password": cluster.password_of("route")}
    for name, port, route_port in zip(names, cluster.ports, route_ports, strict=True):
        (folder.path / name).mkdir(mode=0o700, exist_ok=True)
        config: dict[str, Any] = {
            "server_name": name,
            "listen": f"127.0.0.1:{port}",
            "http": monitors[name],
            "authorization": {"users": users(cluster.password_of)},
            "jetstream": {
                "store_dir": str(folder.path / name),
                # By default the server syncs every two minutes, and a power cut loses acknowledged moves.
                "sync_interval": sync_interval,
                "max_file_store": NO_STORE_LIMIT,
            },
        }
        if nodes > 1:
            routes = [f"nats://route:{route_user['password']}@127.0.0.1:{each}" for each in route_ports]
            config["cluster"] = {
                "name": "kahvehane",
                "listen": f"127.0.0.1:{route_port}",
                "authorization": route_user,
                "routes": routes,
            }
        file = folder.path / f"run/{name}.conf"
        write_private(file, json.format(json.encode(config)))
        supervisor.supervise(
            ChildProcess(name, [str(program.path), "--config", str(file)], os.environ | program.environment)
        )
    supervisor.run_alongside(restart_stuck_nodes(monitors, supervisor.restart))
    return cluster
