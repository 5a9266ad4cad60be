"""When a frame or a request arrived. After a stall of the event loop, that is well before it is read."""

import asyncio
import socket
import sys
from contextlib import suppress
from struct import Struct

from kahvehane.telemetry.loop_stalls import LOOP_STALLS
from kahvehane.telemetry.stopwatch import Stopwatch

_SINCE_LAST_DATA = Struct("52xI")  # tcpi_last_data_recv of Linux's tcp_info, in milliseconds


def stopwatch_from_arrival(transport: asyncio.Transport | None) -> Stopwatch:
    stopwatch = Stopwatch()
    if sys.platform == "linux" and transport and LOOP_STALLS.has_just_stalled():
        with suppress(OSError):  # the client has gone
            connection = transport.get_extra_info("socket")
            if connection:
                info = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _SINCE_LAST_DATA.size)
                stopwatch.add_earlier("unread", _SINCE_LAST_DATA.unpack(info)[0] / 1000)
    return stopwatch
