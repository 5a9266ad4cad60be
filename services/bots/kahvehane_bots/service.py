from concurrent.futures import ThreadPoolExecutor

from kahvehane.messages import bots as calls
from kahvehane.runtime.database import database_of
from kahvehane.runtime.lifetimes import PRUNE_EVERY
from kahvehane.runtime.service import running
from kahvehane_bots.okey.mind import OkeyMind
from kahvehane_bots.player import Bot
from kahvehane_bots.review.desk import ReviewDesk
from kahvehane_bots.tavla.evaluator import warm_up
from kahvehane_bots.tavla.mind import TavlaMind
from kahvehane_bots.workers import Workers


async def main() -> None:
    with ThreadPoolExecutor(max_workers=1) as thread:
        async with running("bots") as service:
            settings = service.settings
            # People's moves come before the computer's thought, and that before any review.
            tavla = TavlaMind(await service.use(Workers(settings.bot_workers, niceness=5, prepare=warm_up)))
            await tavla.wake()
            reviewers = await service.use(Workers(settings.bot_workers, niceness=19, prepare=warm_up))
            bot = Bot(service.bus, {"okey": OkeyMind(thread), "tavla": tavla}, settings.bot_pace_seconds)
            await service.serve(calls.YOUR_TURN, bot.take_turn)
            await service.serve(calls.CAN_PLAY, bot.can_play)
            await service.serve(calls.HINT, tavla.hint)
            reviews = ReviewDesk(await database_of(service), service.bus, tavla, reviewers)
            await service.serve(calls.ASK_FOR_REVIEW, reviews.ask)
            await service.serve(calls.REVIEW, reviews.part)
            service.every(PRUNE_EVERY, reviews.prune)
            service.keep_running(reviews.keep_reviewing)
