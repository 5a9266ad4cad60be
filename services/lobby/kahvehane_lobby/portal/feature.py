from functools import partial

import aiohttp

from kahvehane.messaging.outage import retry_on_outage
from kahvehane.runtime.database import Database
from kahvehane.runtime.service import Service
from kahvehane_lobby.feature import Feature
from kahvehane_lobby.portal.subjects import Subjects
from kahvehane_lobby.portal.tokens import OperatorsTokens
from kahvehane_lobby.portal.webhook import ANSWER_WITHIN, LOOK_EVERY, WebhookSender


async def serve(service: Service, database: Database) -> None:
    subjects = Subjects(database, service.bus, service.settings.oidc_issuer)
    await service.serve_all(subjects, OperatorsTokens(database))
    if service.settings.webhook_url:
        await _start_webhook(service, database, subjects)
    else:
        await retry_on_outage(partial(database.rows, "UPDATE webhook SET is_set = false"))


async def _start_webhook(service: Service, database: Database, subjects: Subjects) -> None:
    from kahvehane_lobby.portal.receiver import Receiver  # a site with no webhook does not load its library

    timeout = aiohttp.ClientTimeout(total=ANSWER_WITHIN)
    http = await service.use(aiohttp.ClientSession(timeout=timeout, cookie_jar=aiohttp.DummyCookieJar()))
    receiver = Receiver(http, service.settings.webhook_url, service.settings.webhook_secret)
    sender = WebhookSender(service, database, subjects, receiver.post)
    await retry_on_outage(sender.note_as_set)
    service.every(LOOK_EVERY, sender.deliver)


FEATURE = Feature(serve)
