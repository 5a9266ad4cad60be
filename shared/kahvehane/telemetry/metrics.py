"""Prometheus metrics are kept apart by service, since one process can hold several services."""

from collections.abc import Callable
from functools import cache
from typing import Any, Generic, TypeVar

from prometheus_client import CollectorRegistry
from prometheus_client.metrics import MetricWrapperBase

from kahvehane.telemetry.current_service import CURRENT_SERVICE

M = TypeVar("M", bound=MetricWrapperBase)


@cache
def registry_of(service: str) -> CollectorRegistry:
    return CollectorRegistry()


class PerService(Generic[M]):
    """A metric of the shared code. Each service that uses it gets its own."""

    def __init__(self, kind: Callable[..., M], *arguments: Any, **options: Any) -> None:
        self._metric_of = cache(lambda service: kind(*arguments, registry=registry_of(service), **options))
        self._series = cache(self._find_series)  # finding a series costs more than counting

    def labels(self, *values: str) -> M:
        return self._series(CURRENT_SERVICE.get(), *values)

    def _find_series(self, service: str, *values: str) -> M:
        metric = self._metric_of(service)
        return metric.labels(*values) if values else metric
