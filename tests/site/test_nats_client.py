import gc
import secrets
import weakref

from tests.support.waiting import eventually


async def test_a_listener_gets_each_message_in_order_and_outlives_its_own_failure(site):
    subject = f"trial.{secrets.token_hex(4)}"
    heard = []

    def listener(message):
        heard.append((message.subject, message.reply, int(message.data)))

    async with site.bus() as bus:
        await bus.connection.listen(subject, listener)
        await bus.publish(subject, b"1", reply="back")
        await bus.publish(subject, b"no number")
        await bus.publish(subject, b"2", headers={"Any": "header"})
        await eventually(lambda: len(heard) == 2)

    assert heard == [(subject, "back", 1), (subject, "", 2)]


async def test_a_listener_that_has_left_hears_no_more_and_is_freed_without_the_collector(site):
    subject = f"trial.{secrets.token_hex(4)}"
    heard_by_leaver = []
    heard_by_stayer = []
    async with site.bus() as bus:
        await bus.connection.listen(subject, heard_by_stayer.append)
        leaver = await bus.connection.listen(subject, heard_by_leaver.append)
        reference = weakref.ref(leaver)
        gc.disable()
        try:
            await bus.publish(subject, b"on its way")
            await leaver.unsubscribe()
            del leaver
            assert reference() is None
        finally:
            gc.enable()
        await bus.publish(subject, b"later")
        await eventually(lambda: len(heard_by_stayer) == 2)

    assert heard_by_leaver == []
