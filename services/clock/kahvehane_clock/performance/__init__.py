"""The figures of the past two weeks: what the gateways report, consumer lag, and outages."""
