"""The coach of okey and 101. It runs in the bots service."""
