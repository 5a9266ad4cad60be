"""Connecting to NATS as the settings say: by password or credentials file, and over TLS."""

import ssl
from typing import Any

from kahvehane.config.settings import BadSetting, Settings
from kahvehane.messaging.bus import Bus
from kahvehane.messaging.local_transport import LocalTransport


async def connect(
    settings: Settings, name: str, quiet: bool = False, local: LocalTransport | None = None
) -> Bus:
    access: dict[str, Any] = {}
    if settings.nats_password:
        access |= {"user": settings.nats_user or name, "password": settings.nats_password}
    if settings.nats_credentials_file:
        access["user_credentials"] = settings.nats_credentials_file
    if settings.nats_ca_file or settings.nats_cert_file:
        try:
            access["tls"] = tls = ssl.create_default_context(cafile=settings.nats_ca_file or None)
            if settings.nats_cert_file:
                tls.load_cert_chain(settings.nats_cert_file, settings.nats_key_file or None)
        except OSError as error:
            raise BadSetting(f"cannot use nats_ca_file, nats_cert_file or nats_key_file: {error}") from None
    return await Bus.connect(settings.required("nats_url"), name, quiet, local, **access)
