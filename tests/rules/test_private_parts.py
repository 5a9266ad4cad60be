"""The private parts of libraries that the code relies on. pyproject.toml bounds those libraries' versions."""

import inspect

import pytest
from aiohttp import web
from aiohttp.web_protocol import RequestHandler
from nats.aio.client import Client

from kahvehane.nats_client import NatsClient

HEADERS = b"Nats-Sequence: 12\r\nNats-Subject: table.0.tavla\r\n\r\n"


def test_nats_py_still_parses_headers_in_client_parse_header_lines():
    """kahvehane/nats_client.py overrides it. tests/site/test_nats_client.py covers the other parts."""
    assert "self._parse_header_lines(" in inspect.getsource(Client._process_headers)
    assert NatsClient._parse_header_lines(HEADERS) == Client._parse_header_lines(HEADERS)


@pytest.mark.parametrize("user", [RequestHandler.data_received, web.WebSocketResponse])
def test_aiohttp_still_keeps_a_sockets_heartbeat_in_protocol_data_received_cb(user):
    """kahvehane_gateway/sockets/table_sockets.py clears it."""
    assert "_data_received_cb" in RequestHandler.__slots__
    assert "data_received_cb" in inspect.getsource(user)
