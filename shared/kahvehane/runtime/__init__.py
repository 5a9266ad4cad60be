"""What every service needs and none should write: settings, logs, metrics, health, shutdown, a database."""
