"""Calls between services, their refusals, and the connection to NATS that carries them."""
