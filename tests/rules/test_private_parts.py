"""The private parts of libraries that the code relies on. pyproject.toml bounds those libraries' versions."""

import inspect

import pytest
from aiohttp import web
from aiohttp.web_protocol import RequestHandler


@pytest.mark.parametrize("user", [RequestHandler.data_received, web.WebSocketResponse])
def test_aiohttp_still_keeps_a_sockets_heartbeat_in_protocol_data_received_cb(user):
    """kahvehane_gateway/sockets/table_sockets.py clears it."""
    assert "_data_received_cb" in RequestHandler.__slots__
    assert "data_received_cb" in inspect.getsource(user)
