import gc


def settle_memory() -> None:
    """Call it once everything is loaded. A turn leaves no cycles behind, so the collector can look seldom."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
