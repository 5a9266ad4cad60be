"""Real servers in containers, where a Docker engine answers. Elsewhere `kahvehane up` starts its own."""

from contextlib import contextmanager

import docker
from testcontainers.community.postgres import PostgresContainer
from testcontainers.core.container import DockerContainer
from testcontainers.core.wait_strategies import LogMessageWaitStrategy

from kahvehane_ops.local_servers import nats_release


def docker_answers():
    try:
        return docker.from_env(timeout=5).ping()
    except (docker.errors.DockerException, OSError):
        return False


@contextmanager
def outside_servers():
    """The settings that name them; none if there is no Docker."""
    if not docker_answers():
        yield {}
        return
    nats = (
        DockerContainer(f"nats:{nats_release.VERSION}").with_command("--jetstream").with_exposed_ports(4222)
    )
    nats.waiting_for(LogMessageWaitStrategy("Server is ready"))
    with nats, PostgresContainer("postgres:17", driver=None) as postgres:
        yield {
            "nats_url": f"nats://{nats.get_container_host_ip()}:{nats.get_exposed_port(4222)}",
            "database_url": postgres.get_connection_url(),
        }
