"""Each caller may add only so many tables to the shared queue of reviews."""

from kahvehane.contracts.reviews import ReviewProgress
from kahvehane.refusal import Refused
from kahvehane_gateway.limits.new_reviews import IN_A_BURST, NewReviews
from tests.support.pure_table import refused


async def waiting():
    return ReviewProgress(False, 0, 10, 0)


async def ready():
    return ReviewProgress(True, 10, 10, 0)


async def none():
    raise Refused("not_ended", "the table has not ended")


async def test_past_the_limit_a_caller_can_still_poll_and_others_can_still_ask():
    reviews = NewReviews()
    for n in range(IN_A_BURST):
        await reviews.ask("greedy", f"table {n}", waiting)

    with refused("rate_limited"):
        await reviews.ask("greedy", "one more", waiting)
    assert (await reviews.ask("greedy", "table 0", ready)).ready
    assert not (await reviews.ask("modest", "one more", waiting)).ready


async def test_a_request_that_begins_no_review_does_not_count():
    reviews = NewReviews()
    for n in range(2 * IN_A_BURST):
        assert (await reviews.ask("reader", f"table {n}", ready)).ready
        with refused("not_ended"):
            await reviews.ask("reader", "live", none)
