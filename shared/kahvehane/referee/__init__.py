"""The only writer of a table's log. A referee owns nothing: any replica takes any command."""

from kahvehane.referee.orders import referee

__all__ = ["referee"]
