"""Who has the page of a room or of a waiting table in front of them."""
