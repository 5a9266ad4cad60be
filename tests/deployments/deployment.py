"""A site in containers, as its operator and its players see it."""

import asyncio
import json
import re
import shutil
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import aiohttp
from aiohttp.connector import _SSL_CONTEXT_VERIFIED as AIOHTTPS_TRUST

from kahvehane.config import installed
from tests.deployments.images import ROOT
from tests.deployments.machine import ADDRESS
from tests.support import s3
from tests.support.waiting import eventually

URL = "https://localhost"
PATIENCE = 300


def documented(title):
    """The commands in docs/containers.md whose first line, a comment, begins so."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/containers.md").read_text(), re.DOTALL)
    [block] = [each for each in blocks if each.startswith(f"# {title}")]
    return block.replace("example.org", "localhost")


class Deployment:
    """Use it inside the machine's network. A subclass says how to reach what Compose or Kubernetes runs."""

    url = URL

    def __init__(self, machine, folder):
        self.machine = machine
        self.folder = folder
        self._authority = folder / "authority.pem"

    async def authority(self):
        """The certificate that the site's is signed with."""
        raise NotImplementedError

    async def within(self, name, command):
        """Runs it in a container of that service or server, and returns what it prints."""
        raise NotImplementedError

    async def audit(self):
        raise NotImplementedError

    async def hurry_the_archiver(self):
        raise NotImplementedError

    async def lose_all_data(self):
        """Every container and volume."""
        raise NotImplementedError

    async def wait_for_containers(self):
        raise NotImplementedError

    def check_out(self):
        """Puts on the machine what a clone has, and goes to deploy/."""
        listed = ["git", "-c", "safe.directory=*", "ls-files", "--cached", "--others", "--exclude-standard"]
        for name in subprocess.check_output(listed, cwd=ROOT, text=True).splitlines():
            target = self.machine.path(Path("/srv/kahvehane", name))
            target.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileNotFoundError):  # deleted, and not yet committed
                shutil.copy(ROOT / name, target)
        self.machine.directory = "/srv/kahvehane/deploy"

    async def follow(self, *titles):
        for title in titles:
            await self.machine.run(documented(title))

    async def query(self, statement):
        return await self.within(
            "postgres", f"psql --username kahvehane --tuples-only --command '{statement}'"
        )

    async def lose_the_secrets(self, but=()):
        """New ones are made, and those that the operator kept elsewhere are put back."""
        kept = {name: self.machine.path(f"secrets/{name}").read_text() for name in but}
        await self.machine.run("rm -r secrets .env")
        await self.follow("Make the secrets")
        for name, content in kept.items():
            self.machine.path(f"secrets/{name}").write_text(content)

    def append(self, file, variables):
        with self.machine.path(file).open("a") as lines:
            lines.writelines(f"{name}={value}\n" for name, value in variables.items())

    async def wait_until_playable(self):
        await self.wait_for_containers()
        self._authority.write_text(await eventually(self.authority, PATIENCE))
        AIOHTTPS_TRUST.load_verify_locations(self._authority)  # Client takes no authority of its own
        await eventually(_is_ready, PATIENCE)

    async def play(self, *games):
        """Plays through the proxy, until a match of each game has ended. By default, of every game."""
        await asyncio.gather(*(self._finish_a_match(game) for game in games or installed.game_names()))

    async def load(self, game, seconds):
        options = [
            "--url",
            URL,
            "--game",
            game,
            "--tables",
            "2",
            "--think-ms",
            "0",
            "--seconds",
            str(seconds),
        ]
        command = [Path(sys.executable).with_name("kahvehane"), "load", *options]
        process = await asyncio.create_subprocess_exec(
            *command, env={"SSL_CERT_FILE": str(self._authority)}, stdout=subprocess.PIPE
        )
        output, _ = await process.communicate()
        return json.loads(output)

    async def _finish_a_match(self, game):
        for seconds in (5, 20, 80):
            report = await self.load(game, seconds)
            assert (report["errors"], report["stalled_tables"]) == (0, 0), f"{game}: {report}"
            if report["games_finished"]:
                return
        raise AssertionError(f"no match of {game} ended")

    @asynccontextmanager
    async def outside_store(self):
        """An S3 server that the containers can reach. Gives the lines for secrets/backup.env."""
        with TemporaryDirectory(dir=self.folder) as folder, s3.s3_server(Path(folder)) as variables:
            port = variables["AWS_ENDPOINT"].rpartition(":")[2]
            await self.machine.forward(port)
            variables = variables | {"AWS_ENDPOINT": f"http://{ADDRESS}:{port}"}
            settings = variables | {"URL": "s3://bucket/prefix", "EVERY_SECONDS": 5}
            yield {f"KAHVEHANE_BACKUP_{name}": value for name, value in settings.items()}


async def _is_ready():
    with suppress(aiohttp.ClientError):
        async with aiohttp.request("GET", f"{URL}/readyz") as response:
            return response.ok
