"""Play time and wake-ups. The clock says when; the referee decides what."""
