"""One JSON object a line, on standard error, from our code and from libraries alike."""

import logging

import structlog
from aiohttp.http import HttpProcessingError
from aiohttp.web import RequestPayloadError
from structlog.typing import Processor

from kahvehane.telemetry.current_service import CURRENT_SERVICE


def configure_logs(program: str, level: str) -> None:
    """A line that comes from no service is put down to `program`."""
    shared: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        lambda _logger, _level, line: {"service": CURRENT_SERVICE.get() or program, **line},
        # Plain tracebacks: one that showed local variables could show a seed.
        structlog.processors.format_exc_info,
    ]
    structlog.configure(
        processors=[*shared, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda: logging.getLogger("kahvehane"),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processor=structlog.processors.JSONRenderer(ensure_ascii=False), foreign_pre_chain=shared
        )
    )
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.getLogger("kahvehane").setLevel(level.upper())
    logging.getLogger("aiohttp.server").addFilter(_is_the_sites_fault)
    logging.getLogger("aiohttp.websocket").setLevel(logging.ERROR)  # it warns of what clients ask for


def _is_the_sites_fault(record: logging.LogRecord) -> bool:
    """aiohttp logs an error when a client sends broken HTTP. An operator can do nothing about that."""
    error = record.exc_info[1] if record.exc_info else None
    return not isinstance(error, HttpProcessingError | RequestPayloadError)
