from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from kahvehane.config.lifetimes import PRUNE_EVERY
from kahvehane.config.settings import Settings
from kahvehane.contracts import computer
from kahvehane.contracts.reviews import ASK_FOR_REVIEW, COACHING_DATA, FORGET_COACHING, HINT, REVIEW
from kahvehane.plugins.bot import Strategy, strategies
from kahvehane.runtime.database import database_of
from kahvehane.runtime.service import running
from kahvehane_bots.coaches import Coaches
from kahvehane_bots.player import Bot
from kahvehane_bots.reviews import ReviewQueue, ReviewWorkers


async def main() -> None:
    async with running("bots") as service:
        settings = service.settings
        strategies = await service.use(_started_strategies(settings))
        bot = Bot(service.bus, strategies, settings.bot_pace_seconds)
        await service.serve(computer.YOUR_TURN, bot.take_turn)
        await service.serve(computer.CAN_PLAY, bot.can_play)
        await service.serve(HINT, bot.hint)

        workers = await service.use(ReviewWorkers(settings, strategies))
        coaches = Coaches()
        reviews = ReviewQueue(await database_of(service), service.bus, strategies, coaches, workers)
        await coaches.start(service, reviews)
        await service.serve(COACHING_DATA, coaches.data_of)
        await service.serve(FORGET_COACHING, coaches.forget)
        await service.serve(ASK_FOR_REVIEW, reviews.ask)
        await service.serve(REVIEW, reviews.part)
        service.every(PRUNE_EVERY, reviews.prune)
        service.keep_running(reviews.keep_reviewing)


@asynccontextmanager
async def _started_strategies(settings: Settings) -> AsyncIterator[dict[str, Strategy]]:
    """By ruleset."""
    classes = strategies()
    instances = {each: each(settings) for each in classes.values()}
    async with AsyncExitStack() as stack:
        for strategy in instances.values():
            await strategy.start()
            stack.push_async_callback(strategy.stop)
        yield {game: instances[each] for game, each in classes.items()}
