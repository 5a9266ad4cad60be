"""Small pages for another site to frame."""
