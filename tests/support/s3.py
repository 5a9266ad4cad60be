"""A real S3 server: SeaweedFS, from PATH or else from conda-forge."""

import os
import shutil
import subprocess
from contextlib import contextmanager, suppress

from obstore.exceptions import BaseError
from obstore.store import S3Store

from kahvehane_ops.local_servers.ports import free_port
from tests.support import conda_forge

KEYS = {"AWS_ACCESS_KEY_ID": "kahvehane", "AWS_SECRET_ACCESS_KEY": "only-for-this-test"}
BUCKET = "archive"


def weed():
    return shutil.which("weed") or conda_forge.fetched("seaweedfs", "weed")


async def takes_files(variables):
    store = S3Store(
        BUCKET,
        config={name.lower(): variables[name] for name in (*KEYS, "AWS_ENDPOINT")},
        client_options={"allow_http": True},
        retry_config={"max_retries": 0},
    )
    with suppress(BaseError, OSError):
        return bool(await store.put_async("probe", b"x"))


@contextmanager
def s3_server(folder):
    """Gives the variables that lead to it. It takes some seconds to answer."""
    ports = {
        f"{part}.port{kind}": free_port()
        for part in ("master", "volume", "filer", "s3")
        for kind in ("", ".grpc")
    }
    options = {
        "dir": folder,
        "ip": "127.0.0.1",
        "ip.bind": "127.0.0.1",
        "master.telemetry": "false",
        "master.volumeSizeLimitMB": 16,
        "master.raftHashicorp": "true",
        "s3.port.iceberg": 0,
        "volume.minFreeSpace": 0,
        **ports,
    }
    command = [weed(), "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
    with (
        (folder / "weed.log").open("wb") as log,
        subprocess.Popen(command, cwd=folder, env=os.environ | KEYS, stdout=log, stderr=log) as process,
    ):
        try:
            endpoint = f"http://127.0.0.1:{ports['s3.port']}"
            yield KEYS | {"AWS_ENDPOINT": endpoint, "AWS_ALLOW_HTTP": "true", "AWS_REGION": "us-east-1"}
        finally:
            process.kill()
