"""Pig: roll a die as often as you dare. A 1 loses the points of this turn, and holding keeps them."""
