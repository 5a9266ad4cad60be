"""Training the small models of okey and 101 by self-play. It needs `pip install -e ".[training]"`."""
