"""The only writer of a table's log. Referees are stateless: any replica can handle any table."""

from kahvehane.referee.handlers import referee

__all__ = ["referee"]
