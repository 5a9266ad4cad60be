"""Settings. The setting `x` is the environment variable `KAHVEHANE_X`. docs/settings.md lists them."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from msgspec import Meta, Struct, ValidationError, convert, structs

from kahvehane.config.webhook import fault_of_webhook
from kahvehane.table.game import AnyGame
from kahvehane.table.timing import Seconds
from kahvehane.text_files import decode_text

T = TypeVar("T", bound=Struct)
Count = Annotated[int, Meta(ge=0, le=1_000_000)]
Port = Annotated[int, Meta(ge=0, le=65535)]
_ORIGIN = r"https?://([\w.-]+|\[[0-9a-fA-F:]+\])(:[0-9]{1,5})?/?"
PER_SERVICE = (
    "nats_url",
    "nats_user",
    "nats_password",
    "nats_credentials_file",
    "database_url",
    "metrics_port",
)
"""The settings in which the services of one process can differ."""


class BadSetting(Exception):
    pass


class Settings(Struct, frozen=True):
    nats_url: str = ""
    nats_user: str = ""
    nats_password: str = ""
    nats_credentials_file: str = ""
    nats_ca_file: str = ""
    nats_cert_file: str = ""
    nats_key_file: str = ""
    database_url: str = ""
    database_is_direct: bool = False
    shards: Annotated[int, Meta(ge=1, le=1000)] = 2
    dice_key_file: str = ""
    signing_key_file: str = ""
    archive_url: str = ""
    archive_after_seconds: Seconds = 24 * 3600
    archive_every_seconds: Annotated[float, Meta(ge=0, le=1e8)] = 600
    sync_interval: Annotated[
        str, Meta(pattern=r"^(always|[1-9][0-9]{0,3}s)$", description="always, or seconds such as 120s")
    ] = "always"
    host: str = "127.0.0.1"
    port: Port = 8000
    shared_port: bool = False
    public_url: Annotated[
        str,
        Meta(
            pattern=r"^(https?://[^/?#\s]+(/[A-Za-z0-9_~-][A-Za-z0-9._~-]*)*/?)?$",
            description="an address such as https://example.org or https://example.org/games, in ASCII",
        ),
    ] = ""
    header_file: str = ""
    footer_file: str = ""
    style_file: str = ""
    allowed_origins: Annotated[
        str,
        Meta(
            pattern=rf"^({_ORIGIN}( *, *{_ORIGIN})*)?$",
            description="origins with no path, joined by commas, such as https://example.org",
        ),
    ] = ""
    proxy_hops: Count = 0
    access: Literal["open", "invitation", "members"] = "open"
    passwords: bool = True
    oidc_issuer: Annotated[
        str,
        Meta(
            pattern=r"^((https://[^/?#\s]+|http://(127\.0\.0\.1|localhost|\[::1\])(:\d+)?)(/[^?#\s]*)?)?$",
            description="an https address, or an http one on this machine",
        ),
    ] = ""
    oidc_client_id: str = ""
    oidc_client_secret: str = ""
    oidc_label: Annotated[str, Meta(max_length=40)] = ""
    site_name: Annotated[str, Meta(min_length=1, max_length=40)] = "Kahvehane"
    site_colour: Annotated[
        str, Meta(pattern=r"^(#[0-9a-fA-F]{6})?$", description="a colour such as #1d3557")
    ] = ""
    site_notice: Annotated[str, Meta(max_length=300)] = ""
    site_contact: Annotated[str, Meta(max_length=200)] = ""
    logo_file: str = ""
    privacy_file: str = ""
    terms_file: str = ""
    address_key: str = ""
    address_days: Annotated[int, Meta(ge=1, le=3650)] = 30
    report_days: Annotated[int, Meta(ge=1, le=3650)] = 90
    metrics_host: str = "127.0.0.1"
    metrics_port: Port = 0
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_megabytes: Annotated[float, Meta(gt=0, le=100_000)] = 20
    slow_seconds: Annotated[float, Meta(gt=0, le=3600)] = 0.25
    open_table_seconds: Seconds = 15 * 60
    private_table_seconds: Seconds = 12 * 3600
    open_correspondence_seconds: Seconds = 7 * 24 * 3600
    tournament_check_in_seconds: Seconds = 10 * 60
    tournament_no_show_seconds: Seconds = 2 * 60
    tournament_schedule: str = "[]"
    pairing_seconds: Seconds = 20
    bot_pace_seconds: Annotated[float, Meta(ge=0, le=60)] = 0.9
    bot_workers: Annotated[int, Meta(ge=1, le=256)] = 2
    review_niceness: Annotated[int, Meta(ge=0, le=19)] = 19
    password_megabytes: Annotated[int, Meta(ge=1, le=4096)] = 64
    max_open_tables: Annotated[int, Meta(ge=1)] = 5
    max_unplayed_tables: Annotated[int, Meta(ge=1)] = 60
    max_player_sockets: Annotated[int, Meta(ge=1)] = 64
    max_spectators: Annotated[int, Meta(ge=1)] = 1000
    idle_seconds: Seconds = 30
    reward_win: Count = 10
    reward_finish: Count = 2
    reward_daily_matches: Count = 5
    reward_early_turns: Count = 5
    ranking_days: Annotated[int, Meta(ge=1, le=3650)] = 30
    timezone: str = "Europe/Istanbul"
    push_services: str = (
        "https://fcm.googleapis.com,https://jmt17.google.com,https://updates.push.services.mozilla.com,"
        "https://*.push.apple.com,https://*.notify.windows.com"
    )
    push_contact: Annotated[
        str, Meta(pattern=r"^((mailto:|https://)\S+)?$", description="a mailto: or https: address")
    ] = ""
    webhook_url: str = ""
    webhook_secret: str = ""

    def __post_init__(self) -> None:
        try:
            ZoneInfo(self.timezone)
        except (KeyError, ValueError, OSError):
            raise BadSetting(
                f"the setting timezone cannot be {self.timezone!r}: no zone has this name"
            ) from None
        if fault := fault_of_webhook(self.webhook_url, self.webhook_secret):
            raise BadSetting(fault)
        for needed in ("oidc_client_id", "public_url"):
            if self.oidc_issuer and not getattr(self, needed):
                raise BadSetting(f"the setting oidc_issuer needs {needed}")
        if not (self.passwords or self.oidc_issuer):
            raise BadSetting("with passwords off, nobody could sign in: set oidc_issuer")

    @property
    def base_path(self) -> str:
        """The path of `public_url`, such as /games. It is empty for a site at the root."""
        return urlsplit(self.public_url).path.rstrip("/")

    @property
    def public_origin(self) -> str:
        return self.public_url.rstrip("/").removesuffix(self.base_path)

    def required(self, name: str) -> str:
        value: str = getattr(self, name)
        if not value:
            raise BadSetting(f"{variable(name)} is not set")
        return value


def variable(setting: str) -> str:
    return f"KAHVEHANE_{setting.upper()}"


def read(kind: type[T], environment: Mapping[str, str] = os.environ, prefix: str = "") -> T:
    values = {}
    for field in structs.fields(kind):
        if (text := _text_of(variable(prefix + field.name), environment)) is not None:
            try:
                values[field.name] = convert(text, field.type, strict=False)
            except ValidationError as fault:
                wanted = [
                    each.description for each in getattr(field.type, "__metadata__", ()) if each.pattern
                ]
                why = f"it must be {wanted[0]}" if wanted else fault
                raise BadSetting(f"the setting {prefix}{field.name} cannot be {text!r}: {why}") from None
    return kind(**values)


def _text_of(name: str, environment: Mapping[str, str]) -> str | None:
    """A secret need not be in the environment: `NAME_FILE` may name a file that holds it."""
    if name in environment or not (file := environment.get(f"{name}_FILE")):
        return environment.get(name)
    try:
        return decode_text(Path(file).read_bytes()).strip()
    except OSError as error:
        raise BadSetting(f"cannot read {file}, which {name}_FILE names: {error.strerror}") from None


def settings_of(service: str, environment: Mapping[str, str] = os.environ) -> Settings:
    """`KAHVEHANE_LOBBY_NATS_URL`, for example, comes before `KAHVEHANE_NATS_URL` for the lobby."""
    own = {variable(name): _text_of(variable(f"{service}_{name}"), environment) for name in PER_SERVICE}
    return read(Settings, {**environment, **{name: text for name, text in own.items() if text is not None}})


def game_settings(game: AnyGame, environment: Mapping[str, str] = os.environ) -> Any:
    return read(game.settings_type, environment, prefix=f"{game.name}_")
