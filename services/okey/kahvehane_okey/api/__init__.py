"""What the okey coach is asked, and what it answers."""
