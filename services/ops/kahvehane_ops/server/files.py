"""Writing the files that put a site on one server."""

import secrets
import shlex
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from click import ClickException
from jinja2 import Environment, PackageLoader, StrictUndefined
from msgspec.structs import asdict, replace

from kahvehane.config.settings import Settings, read, variable
from kahvehane_gateway.http.branding import Branding
from kahvehane_gateway.http.languages import LANGUAGES
from kahvehane_gateway.http.origins import OriginPolicy
from kahvehane_ops.local_servers.folder import write_private
from kahvehane_ops.offsite.settings import OffsiteSettings
from kahvehane_ops.up import apply_overrides

BACKUP_KEY = "backup-key"


def write_server_files(
    site: str, out: Path, port: int, overrides: Sequence[str], keep: int, program: Path
) -> None:
    """`site` is a domain, with the path that the site lives under if it has one."""
    chosen = [f"public_url=https://{site}", "proxy_hops=1", f"port={port}", *overrides]
    checked = apply_overrides(chosen)
    Branding(checked)  # what the gateway would refuse is refused now
    OriginPolicy(checked)
    if checked.host != "127.0.0.1":
        raise ClickException(
            "the site must listen on 127.0.0.1, or a visitor could pass Caddy and forge an address"
        )
    settings = {variable(key): value for key, _, value in (each.partition("=") for each in chosen)}
    offsite = read(OffsiteSettings)
    settings |= _settings_of_outside_copies(offsite)
    if any(not value.isprintable() for value in settings.values()):
        raise ClickException("a setting in this file must be on one line, without control characters")
    backup_key = _backup_key(offsite, out) if offsite.backup_url else None
    own_files = _copy_own_files(checked, settings, out)
    if backup_key:
        write_private(out / BACKUP_KEY, f"{backup_key}\n".encode())
    keepalive = round(checked.idle_seconds * 2000 / 3)
    _write(
        out,
        domain=site.partition("/")[0],
        base_path=checked.base_path,
        port=checked.port,
        settings=settings,
        keep=keep,
        keepalive=keepalive,
        program=str(program),
        own_files=own_files,
        has_backup_key=bool(backup_key),
        backup_folder=str(offsite.folder or ""),
    )


def _settings_of_outside_copies(offsite: OffsiteSettings) -> dict[str, str]:
    if not offsite.backup_url:
        return {}
    offsite.check_store()
    installed = replace(offsite.resolved(), backup_key_file=f"/etc/kahvehane/{BACKUP_KEY}")
    return {variable(name): str(value) for name, value in asdict(installed).items() if value}


def _backup_key(offsite: OffsiteSettings, out: Path) -> str:
    """The operator's own, or the one that was made for this folder, or else a new one."""
    if offsite.backup_key_file:
        return offsite.key()
    if (out / BACKUP_KEY).exists():
        return replace(offsite, backup_key_file=str(out / BACKUP_KEY)).key()
    return secrets.token_hex(32)


def _copy_own_files(checked: Settings, settings: dict[str, str], out: Path) -> list[str]:
    """The operator's files go to /etc/kahvehane, which the service can read, and `settings` says so."""
    out.mkdir(mode=0o700, parents=True, exist_ok=True)  # a setting may be a secret
    names = []
    for kind in ("logo", "privacy", "terms", "header", "footer", "style"):
        if given := getattr(checked, f"{kind}_file"):
            path = Path(given)
            settings[variable(f"{kind}_file")] = f"/etc/kahvehane/{kind}{path.suffix}"
            for ending in (path.suffix, *(f".{language}{path.suffix}" for language in LANGUAGES)):
                if (source := path.with_name(path.stem + ending)).is_file():
                    (out / f"{kind}{ending}").write_bytes(source.read_bytes())
                    names.append(f"{kind}{ending}")
    return names


def _write(out: Path, **values: object) -> None:
    templates = Environment(
        loader=PackageLoader("kahvehane_ops.server"),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["shell"] = shlex.quote
    templates.filters["quoted"] = _double_quoted
    templates.filters["unit_path"] = _unit_path
    for template in (files("kahvehane_ops.server") / "templates").iterdir():
        if not template.name.startswith("_"):
            write_private(out / template.name, templates.get_template(template.name).render(values).encode())


def _double_quoted(text: str) -> str:
    """systemd's environment files and the shell both read this as `text`."""
    return '"' + "".join(f"\\{each}" if each in '"\\$`' else each for each in text) + '"'


def _unit_path(path: str) -> str:
    """As one word of a systemd unit."""
    return '"' + path.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'
